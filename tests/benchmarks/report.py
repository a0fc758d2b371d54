"""The table that is printed."""

from dataclasses import dataclass, field


@dataclass
class Row:
    work: str
    measured: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    def note(self, figure):
        self.measured.append(figure)
        return self

    def check(self, figure, target, is_met):
        self.targets.append(target)
        if not is_met:
            self.missed.append(target)
        return self.note(figure if is_met else f"**{figure}**")

    def ratio(self, seconds, healthz, most=None, *, label=""):
        figure = f"{label}{seconds / healthz:.{1 + (seconds < 2 * healthz)}f}x"
        figure += f" ({seconds * 1000:.2f} ms / {healthz * 1000:.2f})"
        return self.check(figure, f"{label}{most}x", seconds <= most * healthz) if most else self.note(figure)

    def queries(self, count, most=None):
        figure, target = (f"{number} quer{'y' if number == 1 else 'ies'}" for number in (count, most))
        return self.check(figure, target, count <= most) if most else self.note(figure)

    def size(self, size, most=None):
        figure = f"{size / 1000:.1f} kB"
        return self.check(figure, f"{most} kB", size < most * 1000) if most else self.note(figure)

    def __str__(self):
        verdict = "**no**" if self.missed else "yes" if self.targets else ""
        return f"| {self.work} | {'; '.join(self.measured)} | {'; '.join(self.targets)} | {verdict} |"


HEADING = "| work | measured | target, at most | met |\n|---|---|---|---|"
