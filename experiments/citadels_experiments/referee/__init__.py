"""Games among bots written in Python, played in a child process so that a bot that hangs or crashes can be named."""
