"""Plugs a launcher into jupyter_client."""

import os
from typing import Any

from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning.provisioner_base import KernelProvisionerBase

from grader.execution.launch import Launcher
from grader.execution.scratch import Scratch


class _Provisioner(KernelProvisionerBase):
    """A kernel is never interrupted or asked to shut down: whatever the signal, it is killed."""

    launcher: Launcher
    pid: int | None = None

    @property
    def has_process(self) -> bool:
        return self.pid is not None

    async def pre_launch(self, **kwargs: Any) -> dict[str, Any]:
        manager: Any = self.parent
        manager.write_connection_file()
        self.connection_info = manager.get_connection_info()
        return {"cmd": []}

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> KernelConnectionInfo:
        self.pid = self.launcher.start()
        return self.connection_info

    async def poll(self) -> int | None:
        return None if self.has_process else 0

    async def wait(self) -> int | None:
        return await self.poll()

    async def kill(self, restart: bool = False) -> None:
        self.launcher.end()
        self.pid = None

    terminate = cleanup = kill

    async def send_signal(self, signum: int) -> None:
        await self.kill()


class _Manager(AsyncKernelManager):
    def _connect_control_socket(self) -> None:
        """Not needed for a kernel that is only ever killed."""

    def cleanup_connection_file(self) -> None:
        """It goes with the scratch folder."""


def manager_for(launcher: Launcher, scratch: Scratch) -> AsyncKernelManager:
    """Sockets in the scratch folder need no network, and no two kernels race for a port."""
    address = {"transport": "ipc", "ip": str(scratch.root / "socket")} if os.name == "posix" else {}
    manager = _Manager(kernel_name="", connection_file=str(scratch.connection), **address)
    manager.log.disabled = True  # it would print a traceback for a kernel that does not start
    provisioner = _Provisioner(parent=manager)
    provisioner.launcher = launcher
    manager.provisioner = provisioner
    return manager
