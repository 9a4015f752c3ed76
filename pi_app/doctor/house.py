"""The checks of what the table reaches over the network: a WLED strip and an MQTT broker."""

from collections.abc import Iterator

from pi_app.doctor.context import CheckContext, CheckResult, note, ok


def check_wled(context: CheckContext) -> Iterator[CheckResult]:
    ring = context.settings.ring
    if not ring.wled:
        yield note("No WLED strip is set up.")
        return
    from firmware.wled import Wled

    count = Wled(ring.wled).check(ring.pixels)
    yield ok(f"WLED at {ring.wled} answers. The ring uses {ring.pixels} of its {count} pixels.")


def check_mqtt(context: CheckContext) -> Iterator[CheckResult]:
    mqtt = context.settings.mqtt
    if not mqtt.host:
        yield note("No MQTT broker is set up.")
        return
    from pi_app.announce.home_assistant import broker_for, table_name

    broker_for(mqtt).check()
    yield ok(
        f"The broker at {mqtt.host} lets the table in. Its topics are timedisk/{table_name()}/."
    )
