"""Inputs of shapes that the real logs lack."""

import csv
import json
import random
import time
from collections.abc import Callable
from pathlib import Path

START = 1_600_000_000


def write_log(path: Path, events: int, link: Callable[[random.Random], tuple[int, int]]) -> Path:
    draws = random.Random(1)
    with path.open("w") as file:
        for index in range(events):
            print(*link(draws), START + index * 30 * 86400 // events, file=file)
    return path


def dense(draws: random.Random) -> tuple[int, int]:
    return draws.randrange(2000), draws.randrange(2000)


def hub(draws: random.Random) -> tuple[int, int]:
    return draws.randrange(1, 200_000), draws.choice([0, draws.randrange(200_000)])


def hub_that_links_back(draws: random.Random) -> tuple[int, int]:
    follower = draws.randrange(1, 20_000)
    return draws.choice([(0, follower), (follower, 0), (follower, draws.randrange(20_000))])


def write_tweets(path: Path, count: int) -> Path:
    """As API v1.1 gives them, at about 4 KB each. Most are retweets."""
    draws = random.Random(1)

    def tweet(number: int) -> dict[str, object]:
        author, mentioned = (10**17 + int(draws.paretovariate(0.3)) % 50_000 for _ in range(2))
        profile = {
            f"profile_field_{i}": ["http://example.org/a/b.png", i, None][i % 3] for i in range(36)
        }
        mention = {"screen_name": f"u{mentioned}", "id": mentioned, "id_str": str(mentioned)}
        return {
            "created_at": time.strftime("%a %b %d %T +0000 %Y", time.gmtime(START + number)),
            "id": 10**18 + number,
            "id_str": str(10**18 + number),
            "text": "some words about nothing " * 5,
            "in_reply_to_user_id_str": None,
            "user": {"id": author, "id_str": str(author), "screen_name": f"u{author}", **profile},
            "entities": {"hashtags": [], "urls": [], "user_mentions": [mention]},
            **{f"tweet_field_{i}": [False, i, None][i % 3] for i in range(18)},
        }

    with path.open("w") as file:
        for number in range(count):
            original = {"retweeted_status": tweet(count + number // 9)} if number % 3 else {}
            print(json.dumps(tweet(number) | original, separators=(",", ":")), file=file)
    return path


def write_tweet_table(path: Path, count: int) -> Path:
    """As twarc's CSV, at about 1 KB a tweet. Most are retweets."""
    draws = random.Random(1)

    def row(number: int) -> dict[str, object]:
        author, other = (10**17 + int(draws.paretovariate(0.3)) % 50_000 for _ in range(2))
        return {
            "id": 10**18 + number,
            "conversation_id": 10**18 + number,
            "referenced_tweets.retweeted.id": 10**18 + count + number // 9 if number % 3 else "",
            "author_id": author,
            "in_reply_to_user_id": "",
            "retweeted_user_id": other if number % 3 else "",
            "quoted_user_id": "",
            "created_at": time.strftime("%FT%T.000Z", time.gmtime(START + number)),
            "text": "some words, about nothing " * 5,
            "entities.mentions": json.dumps([{"username": f"u{other}", "id": str(other)}]),
            "author.username": f"u{author}",
            **{f"field_{i}": ["http://example.org/a/b.png", i, ""][i % 3] for i in range(66)},
        }

    with path.open("w", newline="") as file:
        table = csv.DictWriter(file, list(row(0)))
        table.writeheader()
        table.writerows(map(row, range(count)))
    return path
