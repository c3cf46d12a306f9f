"""The commands `targets`, `consent` and `publish`."""

import argparse
from typing import Any

from signreenactor.cli.terminal import say
from signreenactor.errors import InputError


def add_commands(commands: Any) -> None:
    about = "list the signers that you can use"
    targets = commands.add_parser("targets", help=about, description=about)
    targets.add_argument("--hub", action="store_true", help="also those on the Hugging Face Hub")
    targets.set_defaults(run=_targets)

    about = "get a blank consent form, or add a filled one to a trained target"
    consent = commands.add_parser("consent", help=about, description=about)
    add = consent.add_argument
    add("folder", nargs="?", metavar="DIR", help="a folder that train made")
    add("form", nargs="?", metavar="FORM", help="the form, as the actor filled it in")
    add("--blank", metavar="FILE.txt", help="write a blank form here")
    add("--overwrite", action="store_true", help="replace an earlier record or file")
    consent.set_defaults(run=_consent)

    about = "put a consented target on the Hugging Face Hub"
    publish = commands.add_parser("publish", help=about, description=about)
    add = publish.add_argument
    add("folder", nargs="?", metavar="DIR", help="a target folder that has a consent record")
    add("repo_id", nargs="?", metavar="REPO_ID", help="its name on the Hub: owner/name")
    add("--built-ins", metavar="OWNER", help="publish each built-in, as OWNER/signreenactor-NAME")
    add("--dry-run", action="store_true", help="show what would go, and send nothing")
    add("--private", action="store_true", help="hide it from everyone but its owner")
    add("--overwrite", action="store_true", help="add a version to a repository that has files")
    publish.set_defaults(run=_publish)


def _targets(args: argparse.Namespace) -> None:
    from signreenactor.target.store import DEFAULT_TARGET, targets

    for target in targets(hub=args.hub):
        mark = " (default)" if target.name == DEFAULT_TARGET else " (gated)" * target.gated
        say(f"{target.name + mark:<16}  {target.description}")


def _consent(args: argparse.Namespace) -> None:
    from signreenactor.target.consent_commands import add_consent, write_blank_form

    if args.blank and not args.folder:
        write_blank_form(args.blank, args.overwrite)
        say(f"Wrote {args.blank}. The actor fills it in; then give it to train with --consent.")
    elif args.form and not args.blank:
        consent = add_consent(args.folder, args.form, args.overwrite)
        say(f"Recorded consent in {args.folder}. Who may download: {consent.access}.")
    else:
        raise InputError("give either a target folder and a filled form, or --blank FILE.txt")


def _publish(args: argparse.Namespace) -> None:
    from signreenactor.target.publishing import built_in_repos, publish

    if args.built_ins and not args.folder:
        repos = built_in_repos(args.built_ins)
    elif args.repo_id and not args.built_ins:
        repos = {args.folder: args.repo_id}
    else:
        raise InputError("give either a target folder and owner/name, or --built-ins OWNER")
    options = {name: getattr(args, name) for name in ("dry_run", "private", "overwrite")}
    for folder, repo_id in repos.items():
        say(publish(folder, repo_id, **options))
