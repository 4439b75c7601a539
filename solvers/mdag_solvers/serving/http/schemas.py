"""The API's requests and responses, from which its OpenAPI schema comes."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat

from mdag_solvers.question.checking import MAX_PROBLEM_CHARACTERS
from mdag_solvers.solving.asking import DEFAULT_BEAM

MAX_WEB_BEAM = 16
MAX_BATCH = 100
Text = Annotated[str, Field(max_length=MAX_PROBLEM_CHARACTERS)]
Status = Literal["solved", "unsure", "refused", "error"]


def _whole(value: Any) -> Any:
    """To JSON, 4.0 is an integer."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


Beam = Annotated[int, Field(ge=1, le=MAX_WEB_BEAM), BeforeValidator(_whole)]
TextOrNumber = Text | int | FiniteFloat


class TextRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    text: Text = Field(examples=["A box holds 12 pens. How many pens are in 7 boxes?"])


class SolveRequest(TextRequest):
    solver: str | None = None
    beam: Beam = DEFAULT_BEAM
    language: Literal["en", "zh"] | None = Field(None, description="Of the steps. By default, the problem's.")


class BatchRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    texts: list[Text] = Field(max_length=MAX_BATCH, examples=[["What is 15% of 80?", "2x + 3 = 11"]])
    solver: str | None = None
    beam: Beam = DEFAULT_BEAM


class MarkRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    answer: TextOrNumber | None = Field(examples=["0.84 m"])
    key: TextOrNumber = Field(examples=["84 cm"])
    require_unit: bool = False
    simplest: bool = False
    tolerance: TextOrNumber | None = Field(None, description="Such as 0.05, or 1%.")


class RunRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    program: Text = Field(examples=["a = 12\nb = mul(a, 7)"])
    form: Literal["text", "infix", "json"] = Field(
        "text", description="`infix` is an expression or equations."
    )
    text: Text = Field("", description="The problem that it solves, for the unit and the numbers' words.")
    language: Literal["en", "zh"] | None = None


class Answer(BaseModel):
    name: str
    exact: str | None
    value: float | None


class ShownAnswer(Answer):
    display: str = Field(description="The value as a person would write it for this question.")


class Quantity(BaseModel):
    name: str
    text: str
    start: int = Field(description="In Unicode code points.")
    end: int
    exact: str


class Step(BaseModel):
    operator: str
    operands: list[str | None]
    results: list[Answer]
    text: str


class Error(BaseModel):
    kind: str
    message: str
    line: int | None = None
    column: int | None = None
    step: int | None = None
    token: int | None = None


class Alternative(BaseModel):
    answers: list[ShownAnswer]
    program: str


class Attempt(BaseModel):
    solver: str | None
    status: Status
    confidence: float | None
    answers: list[ShownAnswer]
    error: Error | None


class Outcome(BaseModel):
    status: Status
    answers: list[ShownAnswer]
    unit: str | None
    confidence: float | None
    doubt: str | None = Field(description="Why the answer is `unsure`.")
    quantities: list[Quantity]
    program: str | None
    steps: list[Step]
    solver: str | None
    error: Error | None
    choice: str | None = Field(description="The label of the option that the answer matches.")
    agreed: list[str] = Field(description="A name for each vote for the answer, if there are several.")
    assumed: list[str] = []
    unused: list[str] = []
    alternatives: list[Alternative] = []
    also_asked: list[Attempt] = []
    solutions: list[list[Answer]] = []
    undetermined: list[str] = []


class Part(Outcome):
    label: str


class Result(Outcome):
    """What `mdag solve --json` prints."""

    parts: list[Part]
    view: dict[str, Any] = Field({}, description="What the page draws. Its shape may change.")


class Results(BaseModel):
    results: list[Result]


class Mark(BaseModel):
    mark: Literal["right", "wrong", "review", "blank"] | None
    reason: str | None
    error: Error | None = None


class Quantities(BaseModel):
    quantities: list[Quantity]
    error: Error | None = None


class Shape(BaseModel):
    inputs: int
    outputs: int


class Operator(BaseModel):
    name: str
    parameters: list[str]
    shapes: list[Shape]
    family: bool
    commutative: bool
    expands: bool
    help: str


class Operators(BaseModel):
    operators: list[Operator]


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    solvers: list[str] = Field(description="What a request may name as its `solver`.")
