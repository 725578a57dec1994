-- Scans a sample of the rules between two rules for spaceships, by running a few small patterns in each.
--   lifeleap run examples/ship-search.lua [RULES] [MIN MAX]

local count = arg[1] or 200
local min, max = arg[2] or "B3aij/S2a", arg[3] or "B2-ai34678/S0235678"

local seeds = { "3o$bo!", "b2o$2o$bo!", "3o$obo!", "2o$obo$o!" }
local known = {}

for rule in life.rules(min, max, { sample = count }) do
  for _, seed in ipairs(seeds) do
    local pattern = life.load(seed, { rule = rule }):advance(32)
    -- Most rules explode, and what has exploded is no small ship.
    if pattern:population() <= 30 then
      local found = pattern:speed({ max = 64 })
      if found.kind == "spaceship" and not known[found.speed] then
        known[found.speed] = true
        print(found.speed, "period " .. found.period, rule, seed)
      end
    end
  end
end
