"""A participant's conversation with the study. The server says which screen they are on."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import Field, TypeAdapter

from sparring.core.errors import ConflictError, NotFoundError, SparringError, StoreError
from sparring.core.game import is_simulated
from sparring.core.round import Result
from sparring.core.seeds import derive
from sparring.core.setup import Setup
from sparring.core.value import Count, Value
from sparring.server.playing import Playing, Reading
from sparring.server.seat import Play, Seat
from sparring.studies.plan import Cohort
from sparring.studies.running.runner import FullError, participant_of
from sparring.studies.server.hall import Hall
from sparring.studies.server.screens import screen_of


class Hello(Value):
    """With a key to carry on, or with none to see the consent form."""

    type: Literal["hello"]
    key: str | None = None


class Consent(Value):
    """The page makes up the key, so a resent consent is the same participant's."""

    type: Literal["consent"]
    key: str
    link: dict[str, str] = {}


class Answer(Value):
    type: Literal["answer"]
    number: Count
    answers: dict[str, Any]


class Withdraw(Value):
    type: Literal["withdraw"]


class ParticipantSeat(Seat):
    messages = TypeAdapter(Annotated[Play | Hello | Consent | Answer | Withdraw, Field(discriminator="type")])

    def __init__(self, hall: Hall, socket: WebSocket) -> None:
        super().__init__(socket)
        self._hall, self._runner, self._participant = hall, hall.runner, ""
        self._last = (
            ""  # who last sat here: they may still erase from a page that another has taken over from
        )
        self._cohort: Cohort = "pilot" if "pilot" in socket.query_params else "main"

    async def serve(self) -> None:
        try:
            await super().serve()
        finally:
            if self._hall.seats.get(self._participant) is self:
                del self._hall.seats[self._participant]
                await asyncio.to_thread(self._runner.leave, self._participant)

    async def show(self) -> None:
        position = await asyncio.to_thread(self._runner.position, self._participant)
        await self._send("screen", **screen_of(self._hall.study, position))

    async def dismiss(self, kind: str) -> None:
        """This page is no longer theirs. A round under way here is kept, unless they have been erased."""
        await self._quit()
        if self._hall.seats.get(self._participant) is self:
            del self._hall.seats[self._participant]
        self._participant = ""
        with suppress(WebSocketDisconnect):
            await self._send("screen", kind=kind)

    async def _greet(self) -> None:
        game = self._runner.conditions.game
        is_built_in = self._hall.is_in_page
        await self._send(
            "study",
            **self._hall.study.model_dump(include={"title", "link_id", "camera"}),
            name=f"{derive(self._hall.study.name):x}",
            is_built_in=is_built_in,
        )
        if is_built_in and is_simulated(game):
            await self._show_scenery(game)
            await self._send("opening", frame=game.match(game.start.brains, seed=0).frame())

    async def _hear(self, message: Hello | Consent | Answer | Withdraw) -> None:
        try:
            match message:
                case Hello(key=None):
                    await self._ask_consent()
                case Hello(key=str(key)):
                    await self._sit(participant_of(key))
                case Consent():
                    await self._enrol(message)
                case Answer():
                    await asyncio.to_thread(
                        self._runner.answer, self._participant, message.number, message.answers
                    )
                    await self.show()
                case Withdraw():
                    is_seated = bool(self._participant)
                    await self._hall.withdraw(self._erasable())
                    if not is_seated:
                        await self.dismiss("withdrawn")
        except FullError:
            await self.dismiss("full")
        except NotFoundError as error:
            await self._ask_consent(problem=str(error))
        except StoreError:
            raise
        except SparringError as error:
            await self._send("refusal", message=str(error))

    async def _ask_consent(self, problem: str | None = None) -> None:
        is_full = await asyncio.to_thread(self._runner.is_full, self._cohort)
        kind, text = ("full", None) if is_full else ("consent", self._hall.study.consent)
        await self._send("screen", kind=kind, text=text, problem=problem, cohort=self._cohort)

    async def _enrol(self, consent: Consent) -> None:
        if self._hall.newcomers.delay(self._socket.client and self._socket.client.host):
            raise SparringError("Too many people have just joined from your address. Try again in a minute.")
        participant = participant_of(consent.key)
        await asyncio.to_thread(self._runner.enrol, participant, self._cohort, consent.link)
        await self._sit(participant)

    async def _sit(self, participant: str) -> None:
        """Their newest page takes over."""
        await asyncio.to_thread(self._runner.position, participant)  # refuses a stranger
        if self._participant not in ("", participant):
            raise ConflictError("This page already belongs to another participant. Reload it.")
        if (other := self._hall.seats.get(participant)) and other is not self:
            await other.dismiss("elsewhere")
        self._participant = self._last = participant
        self._hall.seats[participant] = self
        await self.show()

    def _erasable(self) -> str:
        if not self._last:
            raise ConflictError(
                "Nothing was erased, because this page belongs to nobody. Enter your key first."
            )
        return self._last

    async def _open_round(self) -> Playing:
        director, setup = await self._hall.next_round(self._participant)
        return Playing(setup, director.match(setup))

    async def _store(self, setup: Setup, result: Result) -> None:
        with suppress(NotFoundError):  # they have been erased meanwhile
            await self._hall.report(setup.player, setup.id, result)

    async def _read(self, readings: list[Reading]) -> None:
        if self._hall.study.camera:
            await super()._read(readings)

    async def _amend(self, ended: Playing) -> None:
        with suppress(NotFoundError):
            await asyncio.to_thread(
                self._runner.amend_readings, self._participant, ended.setup, ended.units()
            )

    async def _erase_readings(self) -> None:
        await asyncio.to_thread(self._runner.erase_readings, self._erasable())

    async def _between_rounds(self) -> None:
        await self.show()
