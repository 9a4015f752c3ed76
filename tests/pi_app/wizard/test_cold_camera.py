from calibration.layout import Layout
from pi_app.dialogue.table_setup import Fittings, SpeechSetup
from pi_app.messages.cues import Hush, Say
from pi_app.messages.inputs import CameraStarting, SpeechEnded, Tick
from pi_app.messages.outcomes import WizardFinished
from pi_app.wizard.wizard import Wizard


def test_the_wait_for_the_board_counts_from_the_first_frame():
    known = Layout(picture_size=(800, 600))
    wizard = Wizard(
        Fittings(), SpeechSetup(), known=known, unfinished=None, ring_pixels=24, asked_for=False
    )
    outputs = wizard.begin(0, [])
    for second in range(1, 25):
        outputs += wizard.step(second, CameraStarting())
    for say in [each for each in outputs if isinstance(each, Say)]:
        outputs += wizard.step(25, SpeechEnded(say.say_id))
    outputs += wizard.step(30, Tick())
    assert not any(isinstance(each, WizardFinished | Hush) for each in outputs)
    assert WizardFinished() in wizard.step(60, Tick())
