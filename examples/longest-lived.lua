-- Finds the longest-lived pattern among all that fit in 3x3.
--   lifeleap run examples/longest-lived.lua

local best, record = nil, -1
for bits = 1, 511 do
  local cells = {}
  for index = 0, 8 do
    if bits >> index & 1 == 1 then cells[#cells + 1] = { index % 3, index // 3 } end
  end
  local pattern = life.from_cells(cells)
  local lifespan = pattern:settle().lifespan
  if lifespan > record then best, record = pattern, lifespan end
end

print("lifespan " .. record)
io.write(best:text())
