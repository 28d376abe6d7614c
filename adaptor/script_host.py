"""The Catalyst script that ParaView runs in place of each of the user's, and that runs theirs.

It reports every exception with its traceback, starts a display on demand, and sends extractors' files to the run's
folder. The adaptor imports it once per script, with five arguments ahead of the script's own.
"""

import ctypes
import importlib.util
import sys
import traceback
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, Callable, Iterator

from paraview import catalyst, servermanager, simple
from paraview.modules.vtkPVPythonCatalyst import vtkCPPythonScriptV2Helper
from vtkmodules import vtkRenderingOpenGL2
from vtkmodules.vtkCommonCore import vtkLogger

adaptor = ctypes.CDLL(None)
adaptor.emberjet_provide_display.restype = ctypes.c_char_p


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Logs what ParaView would only print, or, for sys.exit, would end the solver with."""
    try:
        yield
    except BaseException as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack
                           if frame.filename != __file__ and not frame.filename.startswith("<frozen")]
        vtkLogger.Log(vtkLogger.VERBOSITY_ERROR, __file__, 0, "".join(report.format()).rstrip())
    sys.stdout.flush()


def with_display(create: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(create)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        failure = adaptor.emberjet_provide_display()
        if failure:
            raise RuntimeError(failure.decode(errors="replace"))
        return create(*arguments, **options)
    return wrapper


def start_display_on_demand() -> None:
    """A ParaView that renders through X aborts the process if a view is made with no display."""
    if hasattr(vtkRenderingOpenGL2, "vtkXOpenGLRenderWindow") and not hasattr(simple.Show, "__wrapped__"):
        servermanager._create_view = with_display(servermanager._create_view)
        simple.Show = with_display(simple.Show)
        simple.LoadState = with_display(simple.LoadState)


def take_host_arguments() -> list[str]:
    arguments = catalyst.get_args()
    remaining = vtkCPPythonScriptV2Helper.GetActiveInstance().GetArgumentsAsStringList()
    remaining.RemoveAllItems()
    for argument in arguments[5:]:
        remaining.AddString(argument)
    return arguments[:5]


class HostedScript:
    def __init__(self, file: Path, name: str, output: Path, pipelines: str) -> None:
        specification = importlib.util.spec_from_file_location("catalyst_script_" + name, file)
        assert specification and specification.loader
        self.module = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
        sys.argv = [str(file), *catalyst.get_args()]
        others = set(simple.GetExtractors())
        import emberjet
        sys.path.insert(sys.path.index(pipelines), str(file.parent))  # its own modules before the shipped ones
        emberjet.loading = emberjet.Script(output / "images" / name, output / "extracts" / name)
        specification.loader.exec_module(self.module)
        self.call("catalyst_initialize")
        for field in emberjet.loading.fields:
            adaptor.emberjet_request_field(field.encode())

        self.extractors = [extractor for extractor in simple.GetExtractors() if extractor not in others]
        self.views = {each: each.Producer for each in self.extractors if each.Writer.GetProperty("View") is not None}
        self.options: Any = getattr(self.module, "options", None) or catalyst.Options()
        self.options.EnableCatalystLive = 0  # only --live opens a connection
        if not Path(self.options.ExtractsOutputDirectory).is_absolute():
            self.options.ExtractsOutputDirectory = str(emberjet.loading.images if self.views
                                                       else emberjet.loading.extracts)

    def ignore_triggers(self) -> None:
        self.options.GlobalTrigger = "TimeStep"
        for extractor in self.extractors:
            extractor.Trigger = "TimeStep"
        for trigger in [self.options.GlobalTrigger, *(extractor.Trigger for extractor in self.extractors)]:
            trigger.Frequency, trigger.UseStartTimeStep, trigger.UseEndTimeStep = 1, 0, 0

    def call(self, function: str, *arguments: Any) -> None:
        if hasattr(self.module, function):
            getattr(self.module, function)(*arguments)

    def execute(self, info: Any) -> None:
        # The state that a Live client sends back has no views, which detaches image extractors from theirs.
        for extractor, view in self.views.items():
            extractor.Producer = view
            extractor.Writer.View = view
        self.call("catalyst_execute", info)


script_file, script_name, output_folder, pipelines_folder, mode = take_host_arguments()
sys.path.append(pipelines_folder)
start_display_on_demand()
options = catalyst.Options()
with reporting_errors():
    script = HostedScript(Path(script_file), script_name, Path(output_folder), pipelines_folder)
    options = script.options
    if mode == "replay":
        script.ignore_triggers()


def catalyst_execute(info: Any) -> None:
    with reporting_errors():
        script.execute(info)


def catalyst_finalize() -> None:
    with reporting_errors():
        script.call("catalyst_finalize")
