"""A bot that sees only the LEDs and touches only the controls, on any rig.

bot = Bot(InputDriver(rig))
bot.start_game("classic")
is_won = bot.play_to_end()
"""

from minesweeper_desktop.bot.bot import Bot

__all__ = ["Bot"]
