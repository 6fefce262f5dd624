-- Written by Frivolity at every start. Changes made here are lost.
data_path = $data
certificates = $folder
plugin_paths = { $modules }
log = { warn = "*console" }
run_as_root = true
umask = "077"

interfaces = { "127.0.0.1" }
component_interfaces = { "127.0.0.1" }
c2s_ports = { $port }
component_ports = { $component_port }
modules_enabled = { "roster", "saslauth", "tls", "disco", "ping", "limits" }
modules_disabled = { "s2s", "s2s_auth_certs", "offline" }
authentication = "internal_hashed"
c2s_require_encryption = true

-- Enough for a player to answer a long burst as fast as it comes.
limits = { c2s = { rate = "256kb/s" } }
unlimited_jids = { $own_accounts }

-- Nagle's algorithm adds 40 ms to a move, and the stock collector runs almost without pause.
network_settings = { nagle = false, tcp_backlog = 1024 }
gc = { mode = "incremental", threshold = 200, speed = 200 }

VirtualHost $domain
    ssl = { certificate = $identity, key = $identity }
    modules_enabled = { "stale_sessions" }

Component $muc "muc"
    modules_enabled = { "room_limits" }
    -- Without this, Prosody 13 gives the component no persistent rooms.
    server_user_role = "prosody:registered"
    -- Beyond this many, live rooms are swapped to disk.
    muc_room_cache_size = 1000000
    muc_tombstones = false
    -- The list of persistent rooms is one file, rewritten whole whenever a room is saved. Only a
    -- listing of the service reads it: a room itself is found by its name.
    storage = { persistent = "none" }

Component $component
    component_secret = $secret
    component_conflict_resolve = "kick_old"
