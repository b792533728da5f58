from duelhall_games.cards.pool_files import MAX_POOL_BYTES as MOST_BYTES, pool_text, read_pool, read_pool_file  # noqa
