---
argument_specs:
  main:
    short_description: Publish the summary of a run, then fail if its outcome calls for it
    description:
      - Private. It is the last step of each role that gives a verdict.
    options:
      _ascend_outcome:
        description: The result of the judging task, with its C(artifacts) and C(failure).
        type: raw
        default: {}
