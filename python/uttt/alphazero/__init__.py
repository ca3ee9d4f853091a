"""AlphaZero's tree search and self-play, for a net of your own. It needs only numpy.

The net is a function ``evaluate(observations, masks)``, which gets a batch of positions as
:class:`uttt.envs.Batch` gives them, and returns ``(priors, values)``:

- ``priors`` has the shape ``(n, actions)``. They are weights of 0 or more on any scale, and not logits.
  Those of illegal actions are ignored.
- ``values`` has the shape ``(n,)``. Each is the expected result for the side to move, from -1 to 1.

>>> import numpy as np, uttt
>>> from uttt import alphazero
>>> def evaluate(observations, masks):
...     return masks, np.zeros(len(masks))
>>> search = alphazero.Search([uttt.Position("XX./OO./...", variant="classic")])
>>> search.run(evaluate, simulations=100)
>>> int(search.visits().argmax())
2
"""

from __future__ import annotations

from uttt._extras import require

require("numpy", __name__)

from uttt.alphazero._bot import Bot  # noqa: E402
from uttt.alphazero._net import Evaluate  # noqa: E402
from uttt.alphazero._search import Search  # noqa: E402
from uttt.alphazero._training import Data, best_play, self_play, symmetries  # noqa: E402

__all__ = ["Bot", "Data", "Evaluate", "Search", "best_play", "self_play", "symmetries"]
