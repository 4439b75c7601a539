class Candidate():
    def __init__(self, tokens, dialect='steps', score=0.0, log_prob=None, doubt=''): ...
    dialect: object
    doubt: object
    log_prob: object
    score: object
    tokens: object
    ...
class Host():
    def __init__(self, *, discover=True): ...
    formats: object
    operators: object
    plugins: object
    def register(self, plugin, name=None): ...
    solvers: object
    def unload(self): ...
    ...
class PluginReport():
    def __init__(self, name, distribution='', operators=..., solvers=..., formats=..., error=None): ...
    distribution: object
    error: object
    formats: object
    name: object
    operators: object
    solvers: object
    ...
class Problem():
    def __init__(self, *, text, quantities, language, signatures, beam, runs, answers, fault=..., usages=...): ...
    answers: object
    beam: object
    fault: object
    language: object
    quantities: object
    runs: object
    signatures: object
    text: object
    usages: object
    ...
class Quantity():
    def __init__(self, name, text, start, end, value, kind): ...
    end: object
    kind: object
    name: object
    start: object
    text: object
    value: object
    ...
class Solution():
    def __init__(self, *, status, execution=None, confidence=None, quantities=..., solver=None, alternatives=..., error=None, doubt=None, text='', also_asked=...): ...
    also_asked: object
    alternatives: object
    answers: object
    confidence: object
    doubt: object
    error: object
    execution: object
    def explain(self, form='text', *, language=None): ...
    program: object
    quantities: object
    solver: object
    status: object
    steps: object
    text: object
    def to_dict(self): ...
    unit: object
    ...
class Solver(Protocol, Generic):
    def __init__(self, *args, **kwargs): ...
    def propose(self, problem): ...
    ...
class SolverSpec():
    def __init__(self, name, load, *, help='', languages=..., bundled=None, learn=None, connect=None): ...
    bundled: object
    connect: object
    help: object
    languages: object
    learn: object
    load: object
    name: object
    ...
def default_host(): ...
def find_quantities(text): ...
hookimpl: object
def solve(text, *, solver=None, model=None, base_url=None, beam=4, host=None): ...
