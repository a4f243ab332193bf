version: 1
about: C99 for any CPU
family: portable
portable: {}
