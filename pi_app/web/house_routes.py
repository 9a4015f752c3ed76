"""The routes that set up WLED and MQTT. Each is tried first, then saved, and the table restarts."""

from collections.abc import Callable
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from firmware.errors import TimediskError
from pi_app.language.text import _
from pi_app.messages.requests import Restart
from pi_app.settings import Changes, Settings, change_settings, explain, settings_in_force
from pi_app.web import bodies
from pi_app.web.loop_bridge import RefusedError
from pi_app.web.route_context import RouteContext

_Form = TypeVar("_Form")


class _Strip(bodies.Body):
    wled: str
    pixels: int


class _Broker(bodies.Body):
    host: str
    port: int = 1883
    username: str = ""
    password: str = ""
    tls: bool = False


class HouseRoutes:
    def __init__(self, context: RouteContext) -> None:
        self._context = context

    def routes(self) -> list[Route]:
        return [
            Route("/api/house", self._show),
            Route("/api/house/wled", self._set_wled, methods=["PUT"]),
            Route("/api/house/mqtt", self._set_mqtt, methods=["PUT"]),
        ]

    def _show(self, _request: Request) -> Response:
        settings = self._stored()
        mqtt = settings.mqtt.model_dump(exclude={"password"})
        return JSONResponse(
            {
                "wled": settings.ring.model_dump(include={"wled", "pixels"}),
                "mqtt": mqtt | {"has_password": bool(settings.mqtt.password)},
            }
        )

    async def _set_wled(self, request: Request) -> Response:
        form = await bodies.read(request, TypeAdapter(_Strip))
        return await run_in_threadpool(self._save, _try_strip, form)

    async def _set_mqtt(self, request: Request) -> Response:
        form = await bodies.read(request, TypeAdapter(_Broker))
        return await run_in_threadpool(self._save, _try_broker, form)

    def _save(self, try_out: Callable[[_Form, Settings], Changes], form: _Form) -> Response:
        stored = self._stored()
        try:
            change_settings(self._context.folder.settings, try_out(form, stored))
        except (TimediskError, ValidationError) as error:
            why = explain(error.errors()[0]) if isinstance(error, ValidationError) else str(error)
            raise RefusedError(_("Nothing was saved: {reason}", reason=why)) from None
        self._context.bridge.post(Restart())
        return Response(status_code=204)

    def _stored(self) -> Settings:
        if self._context.visitor:
            raise RefusedError(_("the demo's table cannot join a house"))
        return settings_in_force(self._context.folder.settings)[0]


def _try_strip(form: _Strip, _stored: Settings) -> Changes:
    ring = Settings.model_validate({"ring": form.model_dump()}).ring
    if ring.wled:
        from firmware.wled import Wled

        Wled(ring.wled).check(ring.pixels)
    return {"ring.wled": ring.wled, "ring.pixels": ring.pixels}


def _try_broker(form: _Broker, stored: Settings) -> Changes:
    typed = Settings.model_validate({"mqtt": form.model_dump()} if form.host.strip() else {})
    mqtt = typed.mqtt.with_password_of(stored.mqtt)
    if mqtt.host:
        from pi_app.announce.home_assistant import broker_for

        broker_for(mqtt).check()
    values = mqtt.model_dump() | {"password": mqtt.password.get_secret_value()}
    return {f"mqtt.{key}": value for key, value in values.items()}
