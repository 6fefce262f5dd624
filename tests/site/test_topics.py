"""Telling connections that what they asked for has changed."""

from twisted.internet.task import Clock

from frivolity.site.connections import TELL_SECONDS, TOLD_AT_ONCE, Connection, Topics


def watcher(topics, topic, *keys):
    heard = []
    connection = Connection(heard.append, lambda: None)
    topics.watch(connection, topic, *keys)
    return connection, heard


def test_only_those_concerned_are_told_and_once_until_they_ask_again():
    topics = Topics(clock := Clock())
    (ann, anns), (_bob, bobs) = watcher(topics, "results", "ann"), watcher(topics, "results", "bob")
    for _ in range(3):
        topics.changed("results", "ann", "cy")
        topics.changed("people")
        clock.advance(TELL_SECONDS)
    assert (anns, bobs) == ([b'{"event":"changed","topic":"results"}'], [])
    topics.watch(ann, "results", "ann")
    topics.changed("results")
    clock.advance(TELL_SECONDS)
    assert (len(anns), len(bobs), clock.getDelayedCalls()) == (2, 1, [])


def test_a_crowd_is_told_a_few_at_a_time_and_holds_up_no_other_topic():
    topics = Topics(clock := Clock())
    crowd = [watcher(topics, "results") for _ in range(3 * TOLD_AT_ONCE)]
    _, moderator = watcher(topics, "moderation")
    topics.changed("results")
    topics.changed("moderation")
    for turn in 1, 2, 3:
        clock.advance(TELL_SECONDS)
        assert moderator and sum(len(heard) for _, heard in crowd) == turn * TOLD_AT_ONCE
