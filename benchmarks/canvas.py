"""A stand-in for Canvas's gradebook. Like the real importer, it posts every cell that differs."""

import csv
from dataclasses import dataclass, field
from pathlib import Path

IDENTITY = ("Student", "ID", "SIS Login ID", "Section")


@dataclass
class Canvas:
    columns: dict[str, str]  # each one's points possible, or "" for none
    people: dict[int, tuple[str, str]] = field(default_factory=dict)  # name and login, by id
    cells: dict[tuple[int, str], str] = field(default_factory=dict)

    def export(self, path: Path) -> Path:
        rows = [[*IDENTITY, *self.columns], ["    Points Possible", "", "", ""]]
        rows[1] += self.columns.values()
        for number, (name, login) in self.people.items():
            grades = [self.cells.get((number, column), "") for column in self.columns]
            rows.append([name, str(number), login, "A", *grades])
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path

    def upload(self, path: Path) -> set[tuple[int, str]]:
        """Return the cells that it changed."""
        changed = set()
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                for column in set(row) - set(IDENTITY) if row["ID"] else ():
                    place, cell = (int(row["ID"]), column), row[column]
                    cell = f"{float(cell):.2f}" if cell[:1].isdigit() else cell
                    if self.cells.get(place, "") != cell:
                        self.cells[place] = cell
                        changed.add(place)
        return changed
