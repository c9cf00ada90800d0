"""How well materials are named: on recordings held out, and by the paper's protocol."""
