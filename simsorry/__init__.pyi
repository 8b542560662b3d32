# These names are the public interface.
from .api.asking import ask as ask
from .api.counting import count as count
from .api.designing import design as design
from .api.env import Env as Env
from .api.making_strategies import solve as solve
from .api.making_strategies import train as train
from .api.making_strategies import tune as tune
from .api.pettingzoo import pettingzoo_env as pettingzoo_env
from .api.playing import play as play
from .api.playtesting import playtests as playtests
from .api.positions import advise as advise
from .api.positions import evaluate as evaluate
from .api.positions import moves as moves
from .api.positions import replay as replay
from .api.printing import kit as kit
from .api.reporting import report as report
from .api.results import Result as Result
from .api.results import Run as Run
from .api.simulating import compare as compare
from .api.simulating import open_run as open_run
from .api.simulating import simulate as simulate
from .api.simulating import sweep as sweep
from .errors import InputError as InputError
from .rules.public import Rules as Rules

__version__: str
