-- Changes to Lua's own library, so that a script cannot outlive Ctrl-C or its reader.

local caught, is_stopping, write_failed = ...

-- Everything that catches an error passes it through `caught`, which raises it again if the script
-- must stop, and otherwise turns an error of `life` into a plain string.
local function checked(success, ...)
  if success or select("#", ...) == 0 then return success, ... end
  return success, caught((...))
end

for library, names in pairs { [_G] = { "pcall", "load" }, [coroutine] = { "resume", "close" } } do
  for _, name in ipairs(names) do
    local catching = library[name]
    library[name] = function(...) return checked(catching(...)) end
  end
end

local plain_xpcall = xpcall
function xpcall(body, handler, ...)
  -- A handler of the interrupt would run inside the hook, where nothing could interrupt it.
  local function guarded(problem)
    if is_stopping() then return problem end
    return handler(caught(problem))
  end
  return checked(plain_xpcall(body, type(handler) == "function" and guarded or handler, ...))
end

local write = io.write
function io.write(...)
  local values = table.pack(...)
  for index = 1, values.n do
    if type(values[index]) == "userdata" then values[index] = tostring(values[index]) end
  end
  local file, message, code = write(table.unpack(values, 1, values.n))
  if file then return file end
  if io.output() == io.stdout then write_failed(code) end
  return file, message, code
end
