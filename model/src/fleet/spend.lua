-- The arguments are pairs of tokens and dollars: the amount, the floor and the cap.
local spent = redis.call('HMGET', KEYS[1], 'tokens', 'dollars')
local tokens = math.max(tonumber(spent[1] or 0), tonumber(ARGV[3])) + ARGV[1]
local dollars = math.max(tonumber(spent[2] or 0), tonumber(ARGV[4])) + ARGV[2]
if tokens <= tonumber(ARGV[5]) and dollars <= tonumber(ARGV[6]) then
  redis.call('HSET', KEYS[1], 'tokens', tokens, 'dollars', dollars)
  redis.call('EXPIRE', KEYS[1], 86400)
end
return {tostring(tokens), tostring(dollars)}
