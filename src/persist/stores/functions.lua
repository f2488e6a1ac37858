-- luacheck: std lua51, read_globals redis VERSION
-- Every step on a player. Redis rolls nothing back, so a step checks everything before its first write.
-- Stored values stay strings: only amounts, times and counters, all below 2^53, ever become numbers.

-- The fields of the player's hash that steps read, and that replies list by name. An empty one is absent.
local FIELDS = {
    'coins', 'rating', 'nonce', 'revision', 'session', 'ticket', 'request_session', 'request_id', 'queue_session',
    'queue_id', 'call_session', 'call_id', 'edits', 'failed_ticket', 'matches', 'party', 'name',
    'refused_session', 'refused_id', 'refusal', 'host', 'former', 'tenure', 'held_session', 'held_resume',
    'outcome', 'outcome_room', 'reward', 'paid', 'rating_change', 'seen', 'unseen',
    'escrow', 'fee', 'boot', 'attempt', 'room', 'sign', 'server', 'opened_at', 'due', 'home', 'code', 'mode',
}
local RECORD, LEDGER, ENDED = 1, 2, 3
local MAX_RATING = 2147483647
local MAX_LOGIN_DELAY_MS = 60000
-- A client confirms each outcome as it comes, so only a client that never does reaches this limit.
local MAX_UNSEEN = 7
-- The field `boot` has the id of the escrow's host. It has this value until the room's host has received the escrow.
local ON_ITS_WAY = '0'

-- The build defines VERSION, as a hash of this library.
local function register(name, callback, flags)
    local function_name = 'ringside_' .. name .. '_' .. VERSION
    redis.register_function({ function_name = function_name, callback = callback, flags = flags })
end

-- Lua's own conversion keeps only 14 digits.
local function digits(number)
    return string.format('%d', number)
end

local function append_to_ledger(keys, at, reason, change, balance, escrow, room, mode)
    local entry = { at, reason, digits(change), digits(balance), escrow, room, mode }
    redis.call('RPUSH', keys[LEDGER], table.concat(entry, ' '))
end

-- `changes` alternates fields and values.
local function update(keys, player, changes)
    if player.next_revision then
        table.insert(changes, 'revision')
        table.insert(changes, player.next_revision)
    end
    redis.call('HSET', keys[RECORD], unpack(changes))
    for i = 1, #changes, 2 do
        player[changes[i]] = changes[i + 1]
    end
end

-- For a player who has no wallet. If there is a ledger, starting again would mint coins.
local function damage_if_ledger_remains(keys)
    return redis.call('EXISTS', keys[LEDGER]) == 1 and redis.error_reply('DAMAGED it has a ledger but no wallet')
end

-- Registers `step(keys, player, arguments...)`, which returns a verdict. The reply is the verdict, and then the
-- name and value of each field, all parted by zero bytes.
local function register_step(name, step, flags)
    local function callback(keys, args)
        local values = redis.call('HMGET', keys[RECORD], unpack(FIELDS))
        if not values[1] then
            return damage_if_ledger_remains(keys) or 'no_such_player'
        end
        -- Lua would take "9e5" for a number, and write it back as a good one.
        if not string.find(values[1], '^%d+$') then
            return redis.error_reply('DAMAGED the field coins cannot be read')
        end
        local player = {}
        for i = 1, #FIELDS do
            player[FIELDS[i]] = values[i] or ''
        end
        local reply, size = { step(keys, player, unpack(args)) }, 1
        for i = 1, #FIELDS do
            local value = player[FIELDS[i]]
            if value ~= '' then
                reply[size + 1], reply[size + 2], size = FIELDS[i], value, size + 2
            end
        end
        return table.concat(reply, '\0')
    end
    register(name, callback, flags)
end

-- In a cluster, one host owns a player at a time. The owner epoch, stored as `tenure`, rises whenever the owner
-- changes. A fence is "HOST EPOCH", or empty on a lone host. It names the host too, since a restore makes Redis use
-- an epoch again.
local function is_fenced_off(player, fence)
    return fence ~= '' and fence ~= (player.host == '' and '0' or player.host) .. ' ' .. (tonumber(player.tenure) or 0)
end

-- For a step that logic has decided on from its copy of the player. Its first argument is the revision of that
-- copy. If Redis has lost writes since, the step would mix what was lost with what was restored.
local function register_logic_step(name, step)
    register_step(name, function(keys, player, known_revision, ...)
        local revision = tonumber(player.revision) or 0
        if revision < tonumber(known_revision) then
            return 'rolled_back'
        end
        player.is_as_known = revision == tonumber(known_revision)
        player.next_revision = digits(revision + 1)
        return step(keys, player, ...)
    end)
end

-- For such a step that only the player's owner may take. Its next argument is the fence.
local function register_owner_step(name, step)
    register_logic_step(name, function(keys, player, fence, ...)
        return is_fenced_off(player, fence) and 'elsewhere' or step(keys, player, ...)
    end)
end

local function change_owner(keys, player, host)
    update(keys, player, { 'former', player.host, 'host', host, 'tenure', digits((tonumber(player.tenure) or 0) + 1) })
end

-- For a step that an earlier copy has applied. WAIT covers only what its own connection has written.
local function repeated(keys, player, verdict)
    redis.call('HSET', keys[RECORD], 'coins', player.coins)
    return verdict
end

local function is_new_request(player, session, id)
    local ahead = tonumber(session) - tonumber(player.request_session)
    return ahead > 0 or (ahead == 0 and tonumber(id) > tonumber(player.request_id))
end

-- Session numbers follow the clock, so that they go on rising after a restore. `clock` is the lowest that a new
-- one may be. The reply is the number and the account's nonce.
local function next_session(keys, clock)
    local stored = redis.call('HMGET', keys[RECORD], 'banned', 'session', 'nonce')
    if stored[1] then
        return 'banned'
    end
    local session = digits(math.max(tonumber(stored[2]) + 1, clock))
    redis.call('HSET', keys[RECORD], 'session', session)
    return session .. ' ' .. (stored[3] or '0')
end

-- Opens a session, and creates the wallet if there is none. The reply ends in "unlisted" until the gate has
-- entered the wallet in the list of players, so a login whose reply is lost cannot hide a wallet from the audit.
register('log_in', function(keys, args)
    local at, coins, rating, kind, hash, clock, nonce = unpack(args)
    local stored = redis.call('HMGET', keys[RECORD], 'coins', 'unlisted', 'login_at')
    if stored[1] then
        -- A login that a gate was slow to pass on must not end the session of a later one. The limit is for a
        -- clock that has been set back.
        local lateness_ms = (tonumber(stored[3]) or 0) - tonumber(at)
        if lateness_ms > 0 and lateness_ms < MAX_LOGIN_DELAY_MS then
            return 'overtaken'
        end
        redis.call('HSET', keys[RECORD], 'login_at', at)
        local reply = next_session(keys, tonumber(clock))
        return stored[2] and reply ~= 'banned' and reply .. ' unlisted' or reply
    end
    local damage = damage_if_ledger_remains(keys)
    if damage then
        return damage
    end
    append_to_ledger(keys, at, 'created', tonumber(coins), tonumber(coins), '-', '0', '-')
    redis.call('HSET', keys[RECORD], 'coins', coins, 'rating', rating, 'nonce', nonce, 'session', clock,
        'ticket', '0', 'request_session', '0', 'request_id', '0', 'matches', '0', 'login:' .. kind, hash,
        'login_at', at, 'unlisted', '1')
    return clock .. ' ' .. nonce .. ' unlisted'
end)

-- Opens a session for the token of an earlier one.
register('log_in_again', function(keys, args)
    local session, nonce, clock = tonumber(args[1]), args[2], tonumber(args[3])
    local stored = redis.call('HMGET', keys[RECORD], 'coins', 'revoked', 'nonce')
    if not stored[1] then
        return damage_if_ledger_remains(keys) or 'revoked'
    end
    if session <= tonumber(stored[2] or '0') or nonce ~= (stored[3] or '0') then
        return 'revoked'
    end
    return next_session(keys, math.max(clock, session + 1))
end)

-- Returns 0 if the player has another credential of that kind.
register('note_login', function(keys, args)
    if redis.call('HEXISTS', keys[RECORD], 'coins') == 1 then
        redis.call('HSETNX', keys[RECORD], 'login:' .. args[1], args[2])
    end
    return redis.call('HGET', keys[RECORD], 'login:' .. args[1]) == args[2] and 1 or 0
end)

register('forget_login', function(keys, args)
    return redis.call('HDEL', keys[RECORD], 'login:' .. args[1])
end)

-- Ends every session up to `session`. With `is_all`, that is the clock, and later ones end too. After a restore,
-- tokens may name sessions that the record does not know of.
register_step('revoke', function(keys, player, session, is_all)
    local last = math.max(tonumber(session), is_all and tonumber(player.session) or 0)
    if last > (tonumber(redis.call('HGET', keys[RECORD], 'revoked')) or 0) then
        local following = math.max(last + 1, tonumber(player.session))
        update(keys, player, { 'revoked', digits(last), 'session', digits(following) })
    end
    return 'applied'
end)

register_owner_step('set_name', function(keys, player, name)
    update(keys, player, { 'name', name })
    return 'applied'
end)

-- A player whose next write would fail on a damaged key is not let in first.
register_step('load', function(keys)
    for key, wanted in pairs({ [LEDGER] = 'list', [ENDED] = 'set' }) do
        local found = redis.call('TYPE', keys[key]).ok
        if found ~= wanted and found ~= 'none' then
            error({ err = 'DAMAGED ' .. keys[key] .. ' is not a ' .. wanted })
        end
    end
    return 'applied'
end, { 'no-writes' })

local function unseen_outcomes(player)
    local entries = {}
    for entry in string.gmatch(player.unseen, '%S+') do
        table.insert(entries, entry)
    end
    return entries
end

-- The value of `unseen` once a new ticket has taken the place of the latest outcome.
local function keep_unseen_outcome(player)
    if player.outcome == '' or player.seen ~= '' then
        return player.unseen
    end
    local entries = unseen_outcomes(player)
    table.insert(entries, table.concat({
        player.ticket, tonumber(player.queue_session) or 0, tonumber(player.queue_id) or 0, player.outcome,
        player.outcome_room, player.reward, player.paid, player.coins, player.rating,
    }, ','))
    return table.concat(entries, ' ', math.max(#entries - MAX_UNSEEN, 0) + 1)
end

register_owner_step('charge', function(keys, player, escrow, session, id, fee, mode, boot, at, due, code, home)
    if player.escrow == escrow then
        return repeated(keys, player, 'applied')
    end
    if tonumber(session) < tonumber(player.session) then
        return 'stale_session'
    end
    if player.escrow ~= '' or not is_new_request(player, session, id)
        or redis.call('SISMEMBER', keys[ENDED], escrow) == 1 then
        return 'conflict'
    end
    local balance = tonumber(player.coins) - tonumber(fee)
    if balance < 0 then
        return 'not_enough_coins'
    end
    local ticket, unseen = digits(tonumber(player.ticket) + 1), keep_unseen_outcome(player)

    append_to_ledger(keys, at, 'charged', -tonumber(fee), balance, escrow, '0', mode)
    update(keys, player, {
        'coins', digits(balance), 'ticket', ticket, 'request_session', session, 'request_id', id, 'outcome', '',
        'seen', '', 'escrow', escrow, 'fee', fee, 'mode', mode, 'boot', boot, 'attempt', '0', 'room', '',
        'opened_at', at, 'due', due, 'code', code, 'home', home, 'queue_session', session, 'queue_id', id,
        'unseen', unseen,
    })
    return 'applied'
end)

-- With a `host`, the room is there, and the player is handed to it.
register_owner_step('bind', function(keys, player, escrow, attempt, room, sign, server, host)
    if player.escrow ~= escrow or player.attempt ~= attempt then
        return 'conflict'
    end
    if player.room == '' then
        update(keys, player, { 'room', room, 'sign', sign, 'server', server })
        if host ~= '0' then
            change_owner(keys, player, host)
            update(keys, player, { 'boot', ON_ITS_WAY })
        end
    end
    return player.room == room and player.sign == sign and player.server == server and 'applied' or 'conflict'
end)

register_owner_step('unbind', function(keys, player, escrow, attempt)
    if player.escrow ~= escrow or tonumber(player.attempt) < tonumber(attempt) then
        return 'conflict'
    end
    if player.attempt == attempt then
        update(keys, player, { 'room', '', 'attempt', digits(tonumber(attempt) + 1) })
    end
    return 'applied'
end)

register_owner_step('renew', function(keys, player, escrow, due)
    if player.escrow ~= escrow then
        return 'conflict'
    end
    if tonumber(due) > tonumber(player.due) then
        update(keys, player, { 'due', due })
    end
    return 'applied'
end)

local function clamp(value, lowest, highest)
    return math.max(lowest, math.min(value, highest))
end

register_logic_step('end', function(keys, player, fence, escrow, attempt, room, ...)
    local reason, reward, rating_change, at, session, id, seen, max_coins, edits, game, data, kept, has_failed = ...
    if player.escrow ~= escrow then
        redis.call('SADD', keys[ENDED], escrow)
        return repeated(keys, player, 'applied')
    end
    if is_fenced_off(player, fence) then
        return 'elsewhere'
    end
    if player.attempt ~= attempt or room ~= (player.room == '' and '0' or player.room) then
        return 'conflict'
    end
    if game ~= '' and edits ~= player.edits then
        return 'conflict'
    end
    local coins, old_rating = tonumber(player.coins), tonumber(player.rating)
    local change, paid, rating, matches = tonumber(player.fee), 0, old_rating, tonumber(player.matches)
    if reason == 'settled' then
        paid = clamp(tonumber(reward), 0, tonumber(max_coins) - coins)
        change = paid
        matches = matches + 1
        rating = clamp(old_rating + tonumber(rating_change), 0, MAX_RATING)
    end
    if not is_new_request(player, session, id) then
        session, id = player.request_session, player.request_id
    end
    local changes = {
        'coins', digits(coins + change), 'rating', digits(rating), 'request_session', session, 'request_id', id,
        'outcome', reason, 'outcome_room', room, 'reward', digits(paid), 'paid', digits(change),
        'matches', digits(matches), 'rating_change', digits(rating - old_rating), 'seen', seen, 'escrow', '',
    }

    local extras = {
        { 'data:' .. game, data }, { 'kept:' .. game, kept },
        { 'failed_ticket', has_failed ~= '' and player.ticket or '' },
    }
    for _, extra in ipairs(extras) do
        if extra[2] ~= '' then
            table.insert(changes, extra[1])
            table.insert(changes, extra[2])
        end
    end

    -- This write goes first because it alone is harmless to repeat, should a damaged key stop the step.
    redis.call('SADD', keys[ENDED], escrow)
    append_to_ledger(keys, at, reason, change, coins + change, escrow, room, player.mode)
    update(keys, player, changes)
    return 'applied'
end)

-- A request to a game's lobby. Only the latest is remembered, with its answer.
register_owner_step('trade', function(keys, player, session, id, change, at, max_coins, edits, game, data, answer)
    if player.call_session == session and player.call_id == id then
        return repeated(keys, player, 'applied')
    end
    if tonumber(session) < tonumber(player.session) then
        return 'stale_session'
    end
    if edits ~= player.edits then
        return 'conflict'
    end
    local balance = tonumber(player.coins) + tonumber(change)
    if balance < 0 then
        return 'not_enough_coins'
    end
    if balance > tonumber(max_coins)
        or (player.call_session == session and tonumber(id) < tonumber(player.call_id)) then
        return 'conflict'
    end
    if tonumber(change) ~= 0 then
        append_to_ledger(keys, at, 'traded', tonumber(change), balance, '-', '0', game)
    end
    update(keys, player, {
        'coins', digits(balance), 'data:' .. game, data, 'call_session', session, 'call_id', id, 'answer', answer,
    })
    return 'applied'
end)

-- Only the refusal of the latest request is remembered.
register_owner_step('note_refusal', function(keys, player, session, id, code)
    local ahead = tonumber(session) - (tonumber(player.refused_session) or 0)
    if ahead > 0 or (ahead == 0 and tonumber(id) > tonumber(player.refused_id)) then
        update(keys, player, { 'refused_session', session, 'refused_id', id, 'refusal', code })
    end
    return 'applied'
end)

-- Outcomes are told in order, so a client that has seen one has seen those before it.
register_step('mark_seen', function(keys, player, ticket)
    if player.unseen ~= '' then
        local entries = unseen_outcomes(player)
        while entries[1] and tonumber(string.match(entries[1], '%d+')) <= tonumber(ticket) do
            table.remove(entries, 1)
        end
        update(keys, player, { 'unseen', table.concat(entries, ' ') })
    end
    if player.ticket == ticket and player.outcome ~= '' and player.seen == '' then
        update(keys, player, { 'seen', '1' })
    end
    return 'applied'
end)

register_owner_step('point_to_party', function(keys, player, code)
    update(keys, player, { 'party', code })
    return 'applied'
end)
