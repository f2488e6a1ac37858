-- luacheck: std lua51, read_globals redis register_step update append_to_ledger digits repeated RECORD
-- An operator's steps. This follows functions.lua in one library.

local GRANTS = 4

-- The same key with the same amount is a repeat.
register_step('grant', function(keys, player, key, amount, reason, at, max_coins)
    local earlier = redis.call('HGET', keys[GRANTS], key)
    if earlier then
        return earlier == amount and repeated(keys, player, 'repeated') or 'conflict'
    end
    local balance = tonumber(player.coins) + tonumber(amount)
    local held = player.escrow ~= '' and tonumber(player.fee) or 0
    if balance < 0 then
        return 'not_enough_coins'
    elseif balance + held > tonumber(max_coins) then
        return 'too_many_coins'
    end
    append_to_ledger(keys, at, 'granted', tonumber(amount), balance, key, '0', reason)
    update(keys, player, { 'coins', digits(balance) })
    redis.call('HSET', keys[GRANTS], key, amount)
    return 'applied'
end)

-- With no reason, it lifts the ban.
register_step('ban', function(keys, _, reason)
    if reason then
        redis.call('HSET', keys[RECORD], 'banned', reason)
    else
        redis.call('HDEL', keys[RECORD], 'banned')
    end
    return 'applied'
end)

register_step('erase', function(keys, player)
    if player.escrow ~= '' then
        return 'conflict'
    end
    redis.call('UNLINK', unpack(keys))
    return 'applied'
end)
