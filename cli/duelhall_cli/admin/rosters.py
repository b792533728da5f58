"""The `admin roster` commands."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from duelhall_cli.api_client import ApiClient
from duelhall_cli.common import DEFAULT_URL, AsJson, Url
from duelhall_cli.printing import print_json, print_table
from duelhall_protocol.code_pages import CodePage

app = typer.Typer(help="Turn a class list into invitations.")

Format = Annotated[
    Literal["table", "csv"],
    Option("--format", help="The output's format. CSV includes each invitation's link."),
]
Heading = Annotated[
    str | None,
    Option(
        metavar="HEADING",
        help='The heading of the column to use, or "" for none.',
        show_default="recognised",
    ),
]
CodePageFlag = Annotated[
    CodePage | None,
    Option(help="The code page of a text file that is not Unicode.", show_default="inferred"),
]


@app.command("import")
def import_roster(
    group: Annotated[str, Argument(help="A name for the group, such as cs101.")],
    file: Annotated[
        Path,
        Argument(
            exists=True, dir_okay=False, help="A CSV or .xlsx file with a name, email or id column."
        ),
    ],
    name_column: Heading = None,
    first_name_column: Heading = None,
    last_name_column: Heading = None,
    email_column: Heading = None,
    id_column: Heading = None,
    login_column: Heading = None,
    code_page: CodePageFlag = None,
    form: Format = "table",
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Create an invitation for each person who is new to the group, then list the group."""
    from duelhall.files import read_limited
    from duelhall_server.accounts.roster_files import MAX_ROSTER_BYTES

    answer = ApiClient(url).request(
        "POST",
        "admin",
        "groups",
        group,
        body=read_limited(file, MAX_ROSTER_BYTES, "a roster"),
        name_column=name_column,
        first_name_column=first_name_column,
        last_name_column=last_name_column,
        email_column=email_column,
        id_column=id_column,
        login_column=login_column,
        code_page=code_page,
    )
    added = f"{answer['added']} new invitation{'s' * (answer['added'] != 1)}"
    total = f"{added}; {answer['group']} has {len(answer['people'])}."
    print(*answer["report"], total, sep="\n", file=sys.stderr)
    if as_json:
        print_json(answer)
    else:
        show(group, form, as_json, url)


@app.command()
def show(
    group: Annotated[
        str | None, Argument(show_default="a list of the groups", help="The group's name.")
    ] = None,
    form: Format = "table",
    as_json: AsJson = False,
    url: Url = DEFAULT_URL,
) -> None:
    """List a group's people, each with their invitation or, once it is used, their account."""
    route = ["admin", "groups", *([group] if group else [])]
    if group and form == "csv" and not as_json:
        ApiClient(url).download(*route, "export")
        return
    answer = ApiClient(url).request("GET", *route)
    if as_json:
        print_json(answer)
    elif group:
        people = [
            person | {"account": "(deleted)"} if person["account_deleted"] else person
            for person in answer["people"]
        ]
        print_table(["id", "name", "email", "reference", "invitation", "account"], people)
    else:
        print_table(["name", "people", "joined"], answer["groups"])


@app.command()
def remove(
    group: Annotated[str, typer.Argument(help="The group's name.")],
    member: Annotated[int, Argument(metavar="ID", help="The person's id, as `show` lists it.")],
    url: Url = DEFAULT_URL,
) -> None:
    """Withdraw a person's invitation, or remove their account from the group.

    Their bots lose their places in the standings and marks of this group's ladders, even after the
    deadline. Nobody else's rating changes.
    """
    ApiClient(url).request("DELETE", "admin", "groups", group, str(member))
    print(
        f"Removed from {group}. Their bots lose their places in the standings and marks of this "
        "group's ladders, even after the deadline. Nobody else's rating changes."
    )
