project('check', 'c')
executable('tool', 'main.c', link_with: static_library('check', 'check.c'))
