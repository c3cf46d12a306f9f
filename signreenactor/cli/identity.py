"""The `identity` commands, for motion capture."""

import argparse
import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from signreenactor import identity
from signreenactor.cli.terminal import complain, say

if TYPE_CHECKING:
    from signreenactor.identity.corpus import Corpus

CORPUS = "a folder laid out as <signer>/<label>_<take>.c3d (or .trc, .bvh, .tsv, .csv, .pose)"


def add_commands(commands: argparse._SubParsersAction) -> None:
    about = "control the identity in motion capture"
    group = commands.add_parser("identity", help=about, description=about)
    actions = group.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add in (_add_fit, _add_apply, _add_audit, _add_example):
        add(actions)


def _add_fit(actions: argparse._SubParsersAction) -> None:
    parser = actions.add_parser("fit", help="learn a corpus's average body and its signers' manner")
    parser.add_argument("corpus", metavar="CORPUS", help=CORPUS)
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="a new folder")
    parser.add_argument("--overwrite", action="store_true", help="replace an existing model")
    parser.set_defaults(run=_fit)


def _fit(args: argparse.Namespace) -> None:
    model = identity.fit(_corpus(args), args.output, args.overwrite)
    say(f"{args.output}: {len(model.signers)} signers, {len(model.body.names)} markers")


def _corpus(args: argparse.Namespace) -> "Corpus":
    corpus = identity.read_corpus(args.corpus)
    for name, reason in corpus.passed_over.items():
        complain(f"passed over {name}: {reason}")
    return corpus


def _add_apply(actions: argparse._SubParsersAction) -> None:
    parser = actions.add_parser("apply", help="anonymise clips, or steer them towards a signer")
    option = parser.add_argument
    option("input", metavar="INPUT", help="a mocap file, or a folder of them")
    option("-m", "--model", help="a folder made by `identity fit`; by default, the built-in body")
    option("-o", "--output", required=True, help="a file in the input's format, or a folder")
    option("--toward", metavar="SIGNER", help="add this signer's pattern, and do not anonymise")
    option("--alpha", type=float, help="how much: above 0 exaggerates, below 0 reduces")
    option("--strength", type=float, help="of anonymisation, from 0 (body only) to 3; default 1")
    option("--video", metavar="FILE.mp4", help="also write point lights, before beside after")
    option("--plot", metavar="FILE.png", help="also plot a hand's position and velocity")
    option("--neutral-names", metavar="KEY.csv", help="give a folder's results random names")
    option("--overwrite", action="store_true", help="replace earlier results")
    parser.set_defaults(run=_apply)


def _apply(args: argparse.Namespace) -> None:
    names = "toward", "alpha", "strength", "video", "plot", "neutral_names", "overwrite"
    options = {name: getattr(args, name) for name in names}
    clips = identity.apply(args.input, args.model, args.output, **options)
    for line in (*clips, *clips.remarks):
        say(line)


def _add_audit(actions: argparse._SubParsersAction) -> None:
    parser = actions.add_parser("audit", help="measure what is hidden and what is kept")
    parser.add_argument("corpus", metavar="CORPUS", help=CORPUS)
    parser.add_argument(
        "--strengths", type=float, nargs="+", default=[1.0], help="several give a trade-off curve"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    parser.set_defaults(run=_audit)


def _audit(args: argparse.Namespace) -> None:
    report = identity.audit(_corpus(args), args.strengths)
    say(json.dumps(asdict(report), indent=2) if args.json else report)


def _add_example(actions: argparse._SubParsersAction) -> None:
    parser = actions.add_parser("example", help="generate a small corpus of synthetic signers")
    parser.add_argument("folder", metavar="FOLDER", help="a new folder")
    parser.set_defaults(run=_example)


def _example(args: argparse.Namespace) -> None:
    say(f"{identity.example(args.folder)}: a corpus of synthetic signers")
