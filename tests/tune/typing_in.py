"""Types the edits that `tune` prints into a program's text, as their words tell a user to."""

import re
import textwrap

from cases import Text


def rewrite_subscripts(code, name, rewrite, stores=False):
    """Calls rewrite(index) for each read of name[index], or rewrite(index, value) for each assignment to it."""
    for match in reversed(list(re.finditer(rf"\b{name}\[", code))):
        end, depth = match.end(), 1
        while depth:
            depth += {"[": 1, "]": -1}.get(code[end], 0)
            end += 1
        index = code[match.end() : end - 1]
        assignment = re.match(r" = ([^;]*)", code[end:])
        if assignment and stores:
            code = code[: match.start()] + rewrite(index, assignment[1]) + code[end + assignment.end() :]
        elif not assignment and not stores:
            code = code[: match.start()] + rewrite(index) + code[end:]
    return code


def type_one(change, name, parts, text):
    kind, edit = change["change"], change["edit"]
    host = re.split(r"// (?:Before the launch|Launch it with|In Python).*\n", edit)
    text.before_launch += "".join(line.removeprefix("//   ") for line in "".join(host[1:]).splitlines(keepends=True))
    if kind.startswith("block order"):
        parts["body"] = parts["body"].replace("blockIdx", "block")
        parts["start"] += edit
    elif kind.startswith("carve-out") or kind == "persisting":
        text.before_launch += edit
    elif kind == "constant":
        outside, inside = host[0].split("// In the kernel:\n")
        parts["outside"] += outside
        parts["start"] += inside
        parts["body"] = rewrite_subscripts(parts["body"], name, lambda i: f"{name}_constant[{i}]")
    elif kind.startswith("shared"):
        suffix = "[0]" if kind == "shared_replicated" else ""
        parts["start"] += host[0]
        parts["body"] = rewrite_subscripts(parts["body"], name, lambda i: f"{name}_shared[{i}]{suffix}")
        text.shared = int((re.findall(r"Launch it with (\d+)", edit) or [0])[0])
    elif "access_property" in edit:
        outside, inside = edit.split("// In the kernel:\n")
        parts["outside"] += outside
        parts["start"] += inside
        parts["body"] = rewrite_subscripts(parts["body"], name, lambda i: f"{name}_hinted[{i}]")
    elif "__restrict__" in edit:
        parts["head"] = parts["head"].replace(f"* {name}", f"* __restrict__ {name}")
    elif kind.endswith("stores"):
        call = edit.split("(")[0]
        parts["body"] = rewrite_subscripts(parts["body"], name, lambda i, value: f"{call}(&{name}[{i}], {value})", True)
    else:
        call = f"load_{name}" if edit.startswith("template") else edit.split("(")[0]
        parts["outside"] += edit if edit.startswith("template") else ""
        parts["body"] = rewrite_subscripts(parts["body"], name, lambda i: f"{call}(&{name}[{i}])")


def typed_into_cuda(case, changes):
    source = case.source()
    if any((change["buffer"] or "").startswith("parameter") for change in changes):
        for i, (_, name) in enumerate(case.parameters()[: len(case.buffers)]):
            source = re.sub(rf"(?<![.\w]){name}\b", f"parameter_{i + 1}", source)
    head, body = source.split("{\n", 1)
    parts = {"outside": "", "head": head, "start": "", "body": body}
    text = Text("")
    for change in changes:
        type_one(change, (change["buffer"] or "").replace(" ", "_"), parts, text)
    text.kernel = f"{parts['outside']}{parts['head']}{{\n{parts['start']}{parts['body']}"
    return text


def typed_into_triton(kernel, changes):
    head, body = kernel.split(":\n", 1)
    for change in changes:
        edit = change["edit"]
        if change["change"].startswith("block order"):
            body = textwrap.indent(edit, "    ") + re.sub(r"tl.program_id\((\d)\)", r"pid_\1", body)
        elif edit.startswith("tl."):
            call, argument = edit.rstrip(")\n").split(" + ..., ")
            body = re.sub(rf"({re.escape(call)}\b.*)\)\n", rf"\1, {argument})\n", body)
        else:
            return None
    return f"{head}:\n{body}"
