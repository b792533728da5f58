"""A real nginx on loopback."""

import shutil

from tests.support.commands import Commands, free_ports


async def start_nginx(exits, folder, server_block):
    """Run a `server` block until `exits` closes. Return the address put in place of ADDRESS."""
    address = f"127.0.0.1:{free_ports(1)[0]}"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/nginx-{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr notice;"
        f"events {{}} http {{ access_log off; {paths} {server_block.replace('ADDRESS', address)} }}"
    )
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    assert program, "install nginx, or put it on the PATH"
    commands = exits.enter_context(Commands(folder, program=(program,)))
    await commands.start("-e", "stderr", "-c", folder / "nginx.conf").wait_for_output("nginx/")
    return address
