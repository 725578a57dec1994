-- Prints the speed and period of every spaceship in a folder.
--   lifeleap run examples/ship-speeds.lua patterns/spaceships

local folder = arg[1] or error("name a folder of patterns")
local row = "%-26s %6s  %s"

print(row:format("file", "period", "speed"))
for _, path in ipairs(life.files(folder)) do
  local readable, pattern = pcall(life.load, path)
  if not readable then
    io.stderr:write("skipped ", pattern, "\n")
  else
    local found = pattern:identify { max = 10000 }
    if found.kind == "spaceship" then
      print(row:format(path:match("[^/\\]*$"), found.period, found.speed))
    end
  end
end
