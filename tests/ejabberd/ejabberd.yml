# Debian's limits, with the changes that docs/servers.md gives. The macros come from server.py.
hosts: [localhost]
loglevel: warning
certfiles: [IDENTITY]
acme: {auto: false}
auth_password_format: scram
disable_sasl_mechanisms: [digest-md5, X-OAUTH2]
s2s_access: none

listen:
  - module: ejabberd_c2s
    ip: 127.0.0.1
    port: CLIENT_PORT
    backlog: 1024
    max_stanza_size: 262144
    shaper: c2s_shaper
    starttls_required: true
  - module: ejabberd_service
    ip: 127.0.0.1
    port: COMPONENT_PORT
    hosts:
      games.localhost: {password: SECRET}

acl:
  local: {user_regexp: ""}
  frivolity:
    user_glob: parlor*@localhost
    server: games.localhost

access_rules:
  muc_create:
    - allow: local
    - allow: frivolity

shaper:
  normal: {rate: 3000, burst_size: 20000}

shaper_rules:
  max_user_sessions:
    - infinity: frivolity
    - 10: all
  c2s_shaper:
    - none: frivolity
    - normal: all

modules:
  mod_caps: {}
  mod_disco: {}
  mod_mam: {}
  mod_offline: {}
  mod_ping: {}
  mod_roster: {}
  mod_muc:
    access_create: muc_create
    access_persistent: muc_create
    default_room_options: {mam: true}
    max_user_conferences: 100000
