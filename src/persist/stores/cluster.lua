-- luacheck: std lua51, read_globals redis register register_step update digits clamp change_holder ON_ITS_WAY
-- The hosts of a world, and how players pass between them. This follows functions.lua in one library.

local NO_HOST = '18446744073709551615'

-- False if a later connection has come, to any host.
local function note_connection(keys, player, session, resume)
    local ahead = tonumber(session) - (tonumber(player.held_session) or 0)
    if ahead == 0 then
        ahead = tonumber(resume) - tonumber(player.held_resume)
    end
    if ahead < 0 or tonumber(session) < tonumber(player.session) then
        return false
    elseif ahead > 0 then
        update(keys, player, { 'held_session', session, 'held_resume', resume, 'former', '' })
    end
    return true
end

-- A player follows the newest connection, unless a seat ties them to a host. `lapsed` is a tenure whose host
-- has been seen to be gone. With no `session`, only that frees a player.
register_step('take', function(keys, player, host, session, resume, lapsed)
    if session ~= '0' and not note_connection(keys, player, session, resume) then
        return 'stale_session'
    end
    local is_bound = player.escrow ~= '' and player.room ~= ''
    if player.host == host then
        if not is_bound or player.boot ~= ON_ITS_WAY then
            return 'applied'
        end
        update(keys, player, { 'boot', host })
        return 'received'
    end
    if player.host ~= '' and (is_bound or session == '0') and lapsed ~= player.tenure then
        return 'conflict'
    end
    local was_held = player.host ~= ''
    change_holder(keys, player, host)
    -- A ticket goes along. A match that may have begun is refunded, even if its host is the next to hold it.
    if player.escrow ~= '' and (not is_bound or player.boot == ON_ITS_WAY) then
        update(keys, player, { 'boot', host, 'room', '', 'attempt', digits(tonumber(player.attempt) + 1) })
    elseif is_bound and was_held then
        update(keys, player, { 'boot', NO_HOST })
    end
    return 'applied'
end)

local STATE, HOSTS, FIGURES = 1, 2, 3
local STATE_FIELDS = { 'clock', 'seen_at', 'version', 'term', 'matcher_until' }

-- An entry of HOSTS is "BOOT UNTIL JOINED DRAINING SETTINGS ADDRESS WEBSOCKET_ADDRESS".
local function read_world(keys)
    local values = redis.call('HMGET', keys[STATE], 'matcher', unpack(STATE_FIELDS))
    local world = { matcher = values[1] or '0', hosts = {} }
    for i, field in ipairs(STATE_FIELDS) do
        world[field] = tonumber(values[i + 1]) or 0
    end
    local entries = redis.call('HGETALL', keys[HOSTS])
    for i = 1, #entries, 2 do
        local boot, expires, joined, rest = string.match(entries[i + 1], '^(%d+) (%d+) (%d+) (.*)$')
        world.hosts[entries[i]] = { boot = boot, expires = tonumber(expires), joined = joined, rest = rest }
    end
    return world
end

local function write_host(keys, name, host)
    local entry = table.concat({ host.boot, digits(host.expires), host.joined, host.rest }, ' ')
    redis.call('HSET', keys[HOSTS], name, entry)
end

local function write_state(keys, world)
    local fields = { 'matcher', world.matcher }
    for _, field in ipairs(STATE_FIELDS) do
        table.insert(fields, field)
        table.insert(fields, digits(world[field]))
    end
    redis.call('HSET', keys[STATE], unpack(fields))
end

-- Following the clock keeps a version from being used twice when a failover loses writes.
local function note_change(world)
    world.version = math.max(world.version + 1, world.clock)
end

local function remove_host(keys, world, name)
    if world.matcher == world.hosts[name].boot then
        world.matcher = '0'
    end
    world.hosts[name] = nil
    redis.call('HDEL', keys[HOSTS], name)
    redis.call('HDEL', keys[FIGURES], name)
    note_change(world)
end

-- Leases run on the world's own clock, which moves only by small steps and only while somebody renews. So
-- neither an outage of Redis nor a jump of its clock ends one.
local function pass_time(keys, world, now, lease, is_member)
    local silence = now - world.seen_at
    world.clock = world.clock + clamp(silence, 0, math.floor(lease / 3))
    world.seen_at = now
    -- After an outage, the others need time to find Redis again.
    local was_away = is_member and math.abs(silence) > lease / 2
    if was_away then
        world.matcher_until = math.max(world.matcher_until, world.clock + lease)
    end
    for name, host in pairs(world.hosts) do
        if was_away then
            host.expires = math.max(host.expires, world.clock + 2 * lease)
            write_host(keys, name, host)
        elseif host.expires <= world.clock then
            remove_host(keys, world, name)
        end
    end
end

local function elect(world, host, lease, is_draining)
    local is_fitter_found = false
    for _, other in pairs(is_draining and world.hosts or {}) do
        is_fitter_found = is_fitter_found or string.sub(other.rest, 1, 1) == '0'
    end
    local is_vacant = world.matcher == '0' or world.matcher_until <= world.clock
    if world.matcher == host and is_fitter_found then
        world.matcher = '0'
    elseif not is_fitter_found and (world.matcher == host or is_vacant) then
        world.term = world.term + (world.matcher == host and 0 or 1)
        world.matcher, world.matcher_until = host, world.clock + lease
    end
end

-- Joins or renews. A caller that gives `figures` also stands for matcher. The reply is the lease of the name
-- and the state, and then HOSTS unless the caller knows that version.
register('renew_lease', function(keys, args)
    local name, boot, description, figures = args[1], args[2], args[6], args[7]
    local lease, known_version, known_term = tonumber(args[3]), tonumber(args[4]), tonumber(args[5])
    local time = redis.call('TIME')
    local now = tonumber(time[1]) * 1000 + math.floor(tonumber(time[2]) / 1000)
    local world = read_world(keys)
    pass_time(keys, world, now, lease, (world.hosts[name] or {}).boot == boot)
    if known_term > world.term then
        world.term = known_term + 1
    end

    local own = world.hosts[name]
    if not own or own.boot == boot then
        if not own or own.rest ~= description then
            note_change(world)
        end
        own = own or { boot = boot, joined = digits(world.version), expires = 0 }
        own.rest, own.expires = description, math.max(own.expires, world.clock + lease)
        world.hosts[name] = own
        write_host(keys, name, own)
        if figures ~= '' then
            redis.call('HSET', keys[FIGURES], name, figures)
            elect(world, boot, lease, string.sub(description, 1, 1) == '1')
        end
    end
    write_state(keys, world)
    local summary = { own.boot, digits(now), digits(world.version), digits(world.term), world.matcher }
    return { table.concat(summary, ' '), known_version ~= world.version and redis.call('HGETALL', keys[HOSTS]) or {} }
end)

register('leave_world', function(keys, args)
    local world = read_world(keys)
    if (world.hosts[args[1]] or {}).boot == args[2] then
        remove_host(keys, world, args[1])
        write_state(keys, world)
    end
    return 'applied'
end)

-- Ids do not come from the clock, which may step back. A dead host's stream expires.
register('post', function(keys, args)
    local letter, most_letters, life_ms = unpack(args)
    redis.call('XADD', keys[1], 'MAXLEN', '~', most_letters, '0-*', 'letter', letter)
    return redis.call('PEXPIRE', keys[1], life_ms)
end)
