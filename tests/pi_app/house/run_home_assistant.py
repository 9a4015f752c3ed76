"""Runs Home Assistant's core, under its own Python, with MQTT and the automations in FOLDER.

Usage: run_home_assistant.py FOLDER BROKER_JSON. It prints each change of state and each warning as
a line of JSON, and calls the service that each line of its input names. It has no web server, so
its one socket is that to the broker.
"""

import asyncio
import json
import logging
import sys

from homeassistant import bootstrap, config, config_entries, core, loader, setup


def tell(**fields):
    print(json.dumps(fields, default=str), flush=True)


class Warnings(logging.Handler):
    def emit(self, record):
        tell(warning=self.format(record))


@core.callback
def on_change(event):
    if state := event.data["new_state"]:
        tell(entity=state.entity_id, state=state.state, attributes=dict(state.attributes))


async def main(folder, broker):
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.config.components.update({"http", "file_upload"})
    hass.bus.async_listen("state_changed", on_change)
    await hass.config_entries.async_add(
        config_entries.ConfigEntry(
            domain="mqtt",
            title="The broker",
            data=broker | {"protocol": "5"},
            options={},
            version=2,
            minor_version=1,
            source="user",
            unique_id=None,
            discovery_keys={},
            subentries_data=(),
        )
    )
    settings = await config.async_hass_config_yaml(hass)
    assert await setup.async_setup_component(hass, "automation", settings)
    await hass.async_start()
    while line := await asyncio.to_thread(sys.stdin.readline):
        await hass.services.async_call(*json.loads(line), blocking=True)
    await hass.async_stop()


if __name__ == "__main__":
    logging.getLogger().addHandler(Warnings(logging.WARNING))
    asyncio.run(main(sys.argv[1], json.loads(sys.argv[2])))
