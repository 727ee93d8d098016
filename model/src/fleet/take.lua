-- Gives 0 if the call may go, and otherwise the milliseconds to wait before asking again.
local next_call, calls = KEYS[1], KEYS[2]
local id, spacing, in_flight, expiry = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

local wait = tonumber(redis.call('GET', next_call) or 0) - now
redis.call('ZREMRANGEBYSCORE', calls, '-inf', now)
if redis.call('ZCARD', calls) >= in_flight then
  wait = math.max(wait, 0.05)
end
if wait > 0 then
  return math.ceil(wait * 1000)
end
redis.call('SET', next_call, now + spacing, 'EX', math.ceil(spacing) + 1)
redis.call('ZADD', calls, now + expiry, id)
redis.call('EXPIRE', calls, math.ceil(expiry))
return 0
