"""Runs SMT-LIB scripts with cvc5 and prints its answers. They come on standard input, with NUL between them."""

import sys

import cvc5

for script in sys.stdin.read().split("\0"):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("incremental", "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "proof")
    while not (command := parser.nextCommand()).isNull():
        print(command.invoke(solver, parser.getSymbolManager()), end="")
