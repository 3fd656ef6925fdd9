name: tfsettle
description: Annotate Terraform that would show the same change in every plan

inputs:
  paths:
    description: Folders or files to search, one a line
    default: .
  changed-since:
    description: Look only at modules that changes since this branch or commit affect
    default: ""
  check:
    description: Fail the step if anything drifts (true or false)
    default: "true"
  arguments:
    description: More flags for tfsettle, one a line, as in --enable=instance-refresh
    default: ""

outputs:
  markdown:
    description: The path of a file that holds a pull-request comment
    value: ${{ steps.run.outputs.markdown }}
  sarif:
    description: The path of a SARIF 2.1.0 log
    value: ${{ steps.run.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: run
      shell: bash
      # Inputs go through the environment, so that the shell never reads them as code.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
