local next_call, calls = KEYS[1], KEYS[2]
local id, owed, pause = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

redis.call('ZREM', calls, id)
local at = math.max(math.max(tonumber(redis.call('GET', next_call) or 0), now) + owed, now + pause)
redis.call('SET', next_call, at, 'EX', math.ceil(at - now) + 1)
