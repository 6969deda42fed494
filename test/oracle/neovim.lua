-- Run by `nvim --headless -l`: uses the server as a person would, and prints what was seen as JSON.
local file, configuration = arg[1], arg[2]
vim.cmd('filetype on')
dofile(configuration)
vim.cmd.edit(file)

local function rules()
  return vim.tbl_map(function(diagnostic) return diagnostic.code end, vim.diagnostic.get(0))
end

local function wait_until(condition)
  assert(vim.wait(60000, condition, 20), 'the server did not answer')
end

wait_until(function() return #rules() > 0 end)
local seen = { before = rules() }

vim.fn.search('argocd.argoproj.io/hook')
local client = vim.lsp.get_clients({ name = 'synclint' })[1]
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
seen.hover = client:request_sync('textDocument/hover', position, 60000, 0).result.contents.value

vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, 'Remove the hook and write out') end })
wait_until(function() return #rules() == 0 end)
seen.text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')

io.stdout:write(vim.json.encode(seen))
client:stop(true)
