---
argument_specs:
  main:
    short_description: Remove collected evidence and keep the reports
    description:
      - Deletes the bundles on the controller, and no file that the collection did not write.
    options:
      ascend_output:
        description: The folder on the controller that holds bundles and reports.
        type: str
        default: ~/.npuops
      ascend_language:
        description: The language of what is printed and reported, C(en) or C(zh).
        type: str
        default: en
