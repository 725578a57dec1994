-- Finds every collision of two gliders, and tabulates what they leave.
--   lifeleap run examples/collisions.lua

local glider = life.load("glider")

-- The last generation in which the two still behave as each would alone.
local function before_contact(a, b)
  local next_a, next_b = a:advance(), b:advance()
  if (a + b):advance() ~= next_a + next_b then return a + b end
  return before_contact(next_a, next_b)
end

-- The same text for every rotation, reflection and translation of a pattern.
local function shape(pattern)
  local texts = {}
  for index, transform in ipairs(life.transforms) do
    texts[index] = pattern:transform(transform):normalise():with_generation(0):text()
  end
  table.sort(texts)
  return texts[1]
end

local function outcome(pattern)
  local parts = {}
  for index, object in ipairs(pattern:settle().census) do
    parts[index] = object.count .. " " .. (object.name or object.apgcode)
  end
  return #parts > 0 and table.concat(parts, ", ") or "nothing"
end

local seen, counts, outcomes, total = {}, {}, {}, 0
for angle, turn in ipairs { "flip-x", "rot180" } do
  for phase = 0, 3 do
    for x = 16, 17 do -- four generations bring the gliders two columns closer
      for y = -16, 32 do
        local other = glider:advance(phase):transform(turn):shift(x, y)
        if (glider + other):advance(100) ~= glider:advance(100) + other:advance(100) then
          local pair = before_contact(glider, other)
          if not seen[shape(pair)] then
            seen[shape(pair)], total = true, total + 1
            local left = outcome(pair)
            if not counts[left] then counts[left], outcomes[#outcomes + 1] = { 0, 0 }, left end
            counts[left][angle] = counts[left][angle] + 1
          end
        end
      end
    end
  end
end

table.sort(outcomes)
print("90 degrees  head-on  outcome")
for _, left in ipairs(outcomes) do
  print(string.format("%10d  %7d  %s", counts[left][1], counts[left][2], left))
end
print(total .. " collisions")
