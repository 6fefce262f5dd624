-- Ends the sessions of an account that `frivolity account` has removed, or given a new password.
-- That command only changes files, which Prosody would otherwise read at the next login.

local lfs = require "lfs";

local INTERVAL = 2;

local accounts = module:open_store("accounts");
local folder = prosody.paths.data .. "/" .. module.host .. "/accounts";
local last_look = os.time();

local function key_of(username)
	local account, problem = accounts:get(username);
	return account and account.stored_key, problem;
end

module:hook("authentication-success", function(event)
	event.session.stored_key = key_of(event.session.username);
end);

module:add_timer(INTERVAL, function()
	local changed, since = lfs.attributes(folder, "modification"), last_look;
	last_look = os.time();
	if not changed or changed < since - 1 then
		return INTERVAL;
	end
	local stale = {};
	for username, user in pairs(prosody.hosts[module.host].sessions) do
		local key, problem = key_of(username);
		for _, session in pairs(user.sessions) do
			if session.stored_key ~= key and not problem then
				table.insert(stale, session);
			end
		end
	end
	for _, session in ipairs(stale) do
		session:close({ condition = "not-authorized", text = "The password no longer works" });
	end
	return INTERVAL;
end);
