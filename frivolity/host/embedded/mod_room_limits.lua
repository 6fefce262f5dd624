-- A module for a Prosody chat service (0.12 or 13): bounds what an account can make a room send.
--
-- A room repeats each message and presence to all its occupants, so one sender's bytes cost the
-- server, and the host's referee and bots, many times over. A room's owners have no limit.

local cache = require "util.cache";
local jid = require "util.jid";
local st = require "util.stanza";
local throttle = require "util.throttle";

local STANZA_BYTES = 8192;
-- For each account in each room. A stanza counts as its size plus OVERHEAD.
local BYTES, SECONDS, OVERHEAD = 60000, 10, 500;

local muc = module:depends("muc");
local allowances = cache.new(10000);

local function may_spend(key, bytes)
	local allowance = allowances:get(key) or throttle.create(BYTES, SECONDS);
	allowances:set(key, allowance);
	return allowance:poll(bytes + OVERHEAD);
end

local function text_bytes(element)
	local bytes = 0;
	for _, child in ipairs(element) do
		bytes = bytes + (type(child) == "string" and #child or text_bytes(child));
	end
	return bytes;
end

local function limit(event)
	local stanza = event.stanza;
	local sender, room_jid = jid.bare(stanza.attr.from), jid.bare(stanza.attr.to);
	local room = muc.get_room_from_jid(room_jid);
	if room and room:get_affiliation(sender) == "owner" then
		return;
	end

	-- Writing out a long text, only to measure it, would double what it costs to refuse.
	local bytes = text_bytes(stanza);
	bytes = bytes > STANZA_BYTES and bytes or #tostring(stanza);
	local is_too_large = bytes > STANZA_BYTES;
	if stanza.attr.type == "unavailable" then
		-- Leaving always works, but takes no long farewell with it.
		if is_too_large then
			event.stanza = st.presence({ type = "unavailable", from = stanza.attr.from, to = stanza.attr.to });
		end
	elseif stanza.attr.type == "error" then
		return is_too_large or nil;
	elseif is_too_large then
		event.origin.send(st.error_reply(stanza, "modify", "policy-violation", "That is too long for this room"));
		return true;
	elseif not may_spend(room_jid .. " " .. sender, bytes) then
		event.origin.send(st.error_reply(stanza, "wait", "policy-violation", "You are sending too fast"));
		return true;
	end
end

for _, name in ipairs({ "message/bare", "presence/bare", "presence/full" }) do
	module:hook(name, limit, 100);
end
