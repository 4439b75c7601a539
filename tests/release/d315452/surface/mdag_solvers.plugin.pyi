class Candidate():
    def __init__(self, tokens, dialect='steps', score=0.0, log_prob=None, doubt=''): ...
    dialect: object
    doubt: object
    log_prob: object
    score: object
    tokens: object
    ...
class Checkpoint():
    def __init__(self, folder, solver, config, notes, files, calibration=None): ...
    calibration: object
    config: object
    files: object
    folder: object
    notes: object
    def read(self, name): ...
    solver: object
    ...
class DataFormat():
    def __init__(self, name, fields, read, *, accepts=..., rule='answer', tolerance=0.0): ...
    accepts: object
    fields: object
    name: object
    read: object
    rule: object
    tolerance: object
    ...
class Example():
    def __init__(self, *, text, quantities, language, program, graph): ...
    graph: object
    language: object
    program: object
    quantities: object
    text: object
    ...
class Learner(Protocol, Generic):
    def __init__(self, *args, **kwargs): ...
    def collate(self, items): ...
    module: object
    def parameter_groups(self): ...
    def prepare(self, example): ...
    def save(self, folder, *, int8, notes): ...
    def size(self, item): ...
    def solver(self): ...
    ...
class Lesson():
    def __init__(self, *, examples, signatures, options=..., start=None, unanswerable=...): ...
    examples: object
    languages: object
    options: object
    signatures: object
    start: object
    unanswerable: object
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
class Row():
    def __init__(self, text, label='', answers=..., *, id=None, type='', asked=..., findings=..., format='', place='', fault='', rule='answer', tolerance=0.0): ...
    answers: object
    asked: object
    fault: object
    findings: object
    format: object
    id: object
    label: object
    place: object
    rule: object
    text: object
    tolerance: object
    type: object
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
class Unanswerable():
    def __init__(self, *, text, quantities, language, lacks): ...
    lacks: object
    language: object
    quantities: object
    text: object
    ...
hookimpl: object
def open_checkpoint(model): ...
def write_checkpoint(folder, *, solver, config, files, notes=None): ...
