"""Put the page on a Hugging Face Space, from a clone: python spaces/deploy.py OWNER/NAME"""

import argparse
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from huggingface_hub import SpaceHardware, get_token

from signreenactor.cli.terminal import complain, say
from signreenactor.errors import InputError
from signreenactor.target.contents import CONFIG, LIMITS
from signreenactor.target.hub_client import hub_client
from signreenactor.target.hub_errors import LOG_IN, explained
from signreenactor.target.hub_id import parse_hub_id
from signreenactor.target.publishing import publishable_consent

HERE = Path(__file__).resolve().parent
PACKAGE = "signreenactor"
OWN_FILES = "README.md", "app.py", "requirements.txt"
TARGETS = Path("assets", "targets")
# What else in the package is sent. Pictures, videos and weights may be of a real person.
SOURCE_SUFFIXES = {".py", ".typed"}
ASSET_SUFFIXES = {".css", ".html", ".js", ".md", ".npy", ".npz", ".tflite", ".txt"}
NAMED_ASSETS = [
    Path("assets", name)
    for name in (
        "example.mp4",
        "face_reader.safetensors",
        "hand_corrector.safetensors",
        "activation_ranges.safetensors",
    )
]


def package_files(package: Path) -> list[Path]:
    """Relative to `package`: its code and assets, and its targets as `publish` would send them."""
    targets = [config.parent for config in package.rglob(CONFIG)]
    private = {*targets, package / TARGETS, *package.rglob("*.training"), *package.rglob(".*")}
    files = list(NAMED_ASSETS)
    for path in package.rglob("*"):
        name = path.relative_to(package)
        suffixes = ASSET_SUFFIXES if name.parts[0] == "assets" else SOURCE_SUFFIXES
        if path.is_file() and path.suffix in suffixes and private.isdisjoint([path, *path.parents]):
            files.append(name)
    for target in targets:
        if target.parent == package / TARGETS:
            _check_open(target)
            files += [TARGETS / target.name / n for n in LIMITS if (target / n).exists()]
    return files


def _check_open(target: Path) -> None:
    """A Space has no gate: every visitor can use its targets, and download them."""
    try:
        if (access := publishable_consent(target).access) != "anyone":
            raise InputError(f"{target}: may be downloaded only '{access}'; a Space has no gate")
    except InputError as error:
        cause = str(error).partition(";")[0]
        raise InputError(f"{cause}; move it out of the package, and deploy again") from error


def gather(folder: Path) -> None:
    """The package goes as source, since a Space installs its requirements before its files."""
    for name in OWN_FILES:
        shutil.copy(HERE / name, folder)
    files = package_files(HERE.parent / PACKAGE)
    if not any(path.suffix == ".tflite" for path in files):
        raise InputError("this clone lacks the tracker's networks; run `pip install -e .` in it")
    for path in files:
        (folder / PACKAGE / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(HERE.parent / PACKAGE / path, folder / PACKAGE / path)
    project = tomllib.loads((HERE.parent / "pyproject.toml").read_text("utf-8"))["project"]
    with (folder / "requirements.txt").open("a", encoding="utf-8") as requirements:
        requirements.writelines(f"{line}\n" for line in project["dependencies"])


def upload(folder: Path, repo: str, hardware: str | None, private: bool, overwrite: bool) -> str:
    if not get_token():
        raise InputError(f"{repo}: deploying needs a token that may write; {LOG_IN}")
    api, machine = hub_client(), SpaceHardware(hardware) if hardware else None
    with explained(repo):
        exists = api.repo_exists(repo, repo_type="space")
        if exists and not overwrite:
            raise InputError(f"{repo}: already exists; choose another name, or add --overwrite")
        url = api.create_repo(
            repo,
            repo_type="space",
            space_sdk="gradio",
            space_hardware=machine,
            private=private or None,
            exist_ok=True,
        )
        if exists and private:
            api.update_repo_settings(repo, repo_type="space", private=True)
        if exists and machine:
            api.request_space_hardware(repo, machine)
        api.upload_folder(
            repo_id=repo,
            repo_type="space",
            folder_path=folder,
            delete_patterns=f"{PACKAGE}/*",
            commit_message="Deploy the page",
        )
    return str(url)


def deploy(args: argparse.Namespace) -> None:
    hub_id = parse_hub_id(args.repo_id)
    if hub_id is None or hub_id.revision:
        raise InputError(f"{args.repo_id}: not a name for a Space; write it as owner/name")
    with tempfile.TemporaryDirectory() as name:
        gather(folder := Path(name))
        if not args.dry_run:
            say(upload(folder, hub_id.repo, args.hardware, args.private, args.overwrite))
            return
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            say(f"{path.stat().st_size:>12,}  {path.relative_to(folder).as_posix()}")
        say(f"Nothing was sent to {hub_id}.")


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("repo_id", metavar="OWNER/NAME")
    add(
        "--hardware",
        choices=[hardware.value for hardware in SpaceHardware],
        metavar="KIND",
        help="zero-a10g is ZeroGPU; t4-small and the like cost money; by default, a CPU",
    )
    add("--private", action="store_true", help="hide it from everyone but its owner")
    add("--overwrite", action="store_true", help="update a Space that exists")
    add("--dry-run", action="store_true", help="list the files, and send nothing")
    try:
        deploy(parser.parse_args(argv))
    except InputError as error:
        complain(str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
