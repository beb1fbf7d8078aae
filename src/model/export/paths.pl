/* Derives context-sensitive paths, and their probabilities, from the facts that
   `byway graph --format problog` writes. It lists paths one by one, infeasible ones included, so
   it suits small programs.

       swipl paths.pl -- FACTS [ii|inter|intra [DEPTH]]

   prints a line per path, rarest first: log2 of its probability, then its outcomes. */

:- op(700, xfx, ::).
:- dynamic entry/1, method/2, cfg_edge/2, (::)/2, branch/3, loop/1, in_loop/2, calls/3,
           recursive/2, external/1, after_callee/3, returns/2, halts/1, location/4.
:- initialization(main, main).

edge(X, Y) :- cfg_edge(X, Y).
edge(X, Y) :- _ :: cfg_edge(X, Y).

% inside(?Node, +Loop): a loop goes by its header.
inside(Loop, Loop).
inside(Node, Loop) :- in_loop(Inner, Loop), inside(Node, Inner).

loop_exit(Loop, X, Y) :- inside(X, Loop), edge(X, Y), \+ inside(Y, Loop).

% across(+X, +Y, -Place): where the edge from X to Y leads. A back edge stands for all later
% iterations, so the path goes on at one of the loop's exits; without one, it ends.
across(X, Y, Place) :-
    (   loop(Y), inside(X, Y)
    ->  (   loop_exit(Y, From, To)
        *-> across(From, To, Place)
        ;   Place = end
        )
    ;   Place = node(Y)
    ).

enters(Kind, Call, Callee) :- Kind \== intra, calls(_, Callee, Call), \+ recursive(Call, Callee).

steps_over(Kind, Call) :-
    once(( Kind \== inter ; \+ calls(_, _, Call) ; external(Call) ; recursive(Call, _) )).

% silent(+Kind, +State, -Next): a move that leaves no mark on a path. A state is a place and the
% calls that it is inside, innermost first.
silent(Kind, node(X)-Calls, Place-Calls) :- cfg_edge(X, Y), steps_over(Kind, X), across(X, Y, Place).
silent(Kind, node(X)-Calls, node(Callee)-[X|Calls]) :- enters(Kind, X, Callee).
silent(_, node(X)-[Call|Calls], node(Y)-Calls) :- returns(_, X), cfg_edge(Call, Y).
silent(_, node(X)-[], end-[]) :- returns(_, X).
silent(_, node(X)-_, end-[]) :- halts(X).

:- table drift/3.
drift(_, State, State).
drift(Kind, State, Last) :- drift(Kind, State, Middle), silent(Kind, Middle, Last).

% weight(+Previous, +Outcome, -P): the test of a compare function's result has another weight
% when the outcome before it was inside that function.
weight(outcome(_, _, Before), outcome(X, Y, Calls), P) :-
    after_callee(X, Y, P), cfg_edge(Call, X), append(_, [Call|Calls], Before), !.
weight(_, outcome(X, Y, _), P) :- P :: cfg_edge(X, Y).

walk(_, 0, _, _, [], 0.0) :- !.
walk(Kind, _, _, State, [], 0.0) :- drift(Kind, State, end-_).
walk(Kind, Depth, Previous, State, [Outcome|Outcomes], Log2) :-
    drift(Kind, State, node(X)-Calls),
    _ :: cfg_edge(X, Y),
    Outcome = outcome(X, Y, Calls),
    weight(Previous, Outcome, P),
    across(X, Y, Place),
    Left is Depth - 1,
    walk(Kind, Left, Outcome, Place-Calls, Outcomes, Rest),
    Log2 is Rest + log(P) / log(2).

% path(+Kind, +Depth, -Outcomes, -Log2Probability): each path once, rarest first.
path(Kind, Depth, Outcomes, Log2) :-
    entry(Entry),
    setof(L-O, walk(Kind, Depth, none, node(Entry)-[], O, L), Paths),
    member(Log2-Outcomes, Paths).

print_outcome(outcome(X, Y, Calls)) :-
    reverse(Calls, Outermost),
    write(' '),
    forall(( member(Call, Outermost), location(Call, _, L, C) ), format('~d:~d>', [L, C])),
    location(X, _, Line, Column),
    once(branch(X, Y, Side)),
    format('~d:~d=~w', [Line, Column, Side]).

load_facts(File) :-
    read_file_to_terms(File, Facts, [encoding(utf8), module(user)]),
    forall(member(Fact, Facts), assertz(Fact)).

main([File]) :- !, main([File, ii]).
main([File, Kind]) :- !, main([File, Kind, '60']).
main([File, Kind, Word]) :-
    memberchk(Kind, [ii, inter, intra]), atom_number(Word, Depth), integer(Depth), Depth > 0, !,
    load_facts(File),
    forall(path(Kind, Depth, Outcomes, Log2),
           ( format('~6f', [Log2]), maplist(print_outcome, Outcomes), nl )).
main(_) :-
    format(user_error, 'usage: swipl paths.pl -- FACTS [ii|inter|intra [DEPTH]]~n', []),
    halt(2).
