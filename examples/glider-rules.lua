-- Lists the outer-totalistic rules in which the glider flies as it does in Life, by running them.
--   lifeleap run examples/glider-rules.lua

local glider = life.load("glider")

-- A rule is 18 bits: birth on 0 to 8 neighbours, then survival on 0 to 8.
local function name(rule)
  local text = "B"
  for bit = 0, 17 do
    if bit == 9 then text = text .. "/S" end
    if rule >> bit & 1 == 1 then text = text .. bit % 9 end
  end
  return text
end

local function flies_in(rule)
  local other = glider:with_rule(name(rule))
  for generation = 1, 4 do
    if other:advance(generation) ~= glider:advance(generation) then return false end
  end
  return true
end

-- Start from Life, and try changing each bit in every rule found so far. A bit that the glider
-- depends on fails whatever the others are, so no rule is missed. B0 would fill the empty plane.
local rules = { 1 << 3 | 1 << 9 + 2 | 1 << 9 + 3 }
for bit = 1, 17 do
  for index = 1, #rules do
    local rule = rules[index] ~ 1 << bit
    if flies_in(rule) then rules[#rules + 1] = rule end
  end
end

for _, rule in ipairs(rules) do print(name(rule)) end
