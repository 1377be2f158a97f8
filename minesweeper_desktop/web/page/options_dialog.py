"""The dialog with the handheld's table of options, the theme and the panel's size."""

from js import window

from minesweeper.devices import MAX_LED_COUNT, MIN_PANEL_SIDE
from minesweeper.game.options import OPTIONS, Option

from .dom import append_element, bind_click, get_element, set_text
from .handheld_view import get_panel_size, is_panel_size_valid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .app import App
    from .dom import Element, Event

_PANEL_IDS = ("panel-width", "panel-height")


class OptionsDialog:
    def __init__(self, app: "App") -> None:
        self._app = app
        options = sorted(OPTIONS, key=lambda option: (option.group, option.index))
        self._controls = [(option, self._add_option(option)) for option in options if option.group]
        for element_id in _PANEL_IDS:
            get_element(element_id).min = MIN_PANEL_SIDE
            get_element(element_id).max = MAX_LED_COUNT // MIN_PANEL_SIDE
        self._theme_select = get_element("theme")
        self._theme_select.addEventListener("change", self._change_theme)
        get_element("panel-form").addEventListener("change", self._change_panel_size)
        bind_click("open-options", self._open_dialog)
        self._show_theme()

    def _add_option(self, option: Option) -> "Element":
        def change_option(event: "Event") -> None:
            value = int(control.checked if _is_switch(option) else control.selectedIndex)
            app.run_command(lambda: app.session.set_option(option, value))
            self._show_values()

        app = self._app
        label = append_element(get_element("option-rows"), "label", option.title)
        label.className = "option"
        if _is_switch(option):
            control = append_element(label, "input")
            control.type = "checkbox"
        else:
            control = append_element(label, "select")
            for text in option.labels:
                append_element(control, "option", text)
        control.addEventListener("change", change_option)
        return control

    def _show_values(self) -> None:
        for option, control in self._controls:
            value = self._app.session.get_option(option)
            setattr(control, "checked" if _is_switch(option) else "selectedIndex", value)

    def _open_dialog(self) -> None:
        self._show_values()
        for element_id, side in zip(_PANEL_IDS, get_panel_size(self._app.preferences)):
            get_element(element_id).value = side
        set_text("options-error", "")
        get_element("options").showModal()

    def _change_theme(self, event: "Event") -> None:
        self._app.preferences.set_value("theme", self._theme_select.value)
        self._show_theme()

    def _show_theme(self) -> None:
        theme = self._app.preferences.get_value("theme", "system")
        self._theme_select.value = window.document.documentElement.dataset.theme = theme

    def _change_panel_size(self, event: "Event") -> None:
        app = self._app
        width, height = [get_element(element_id).valueAsNumber for element_id in _PANEL_IDS]
        if not (get_element("panel-form").checkValidity() and is_panel_size_valid(width, height)):
            limits = f"at least {MIN_PANEL_SIDE} LEDs each way, and at most {MAX_LED_COUNT} in all"
            set_text("options-error", f"A panel has {limits}.")
            return
        set_text("options-error", "")
        app.preferences.set_value("panel_width", width)
        app.preferences.set_value("panel_height", height)
        app.show_view(app.view_name)


def _is_switch(option: Option) -> bool:
    return option.labels[0] == "off"
