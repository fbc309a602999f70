name: tcpverify
description: Audit a Three Card Poker engine, and fail unless it passes.

inputs:
  engine:
    description: A Python adapter or a URL. By default, the engine in the settings file, which may be any command.
  spec:
    description: A built-in game or a spec file. By default, as in the settings file.
  profile:
    description: quick, standard or full. By default, as in the settings file.
  only:
    description: The areas to audit, with commas between them. By default, as in the settings file.
  working-directory:
    description: The folder with the settings file, where the engine is started.
    default: .
  artifact-name:
    description: The name of the uploaded report. Each audit in one run needs its own.
    default: tcpverify-report

outputs:
  verdict:
    description: pass, fail or incomplete. Empty if the audit could not start.
    value: ${{ steps.audit.outputs.verdict }}
  evidence:
    description: probed, or observed if the verdict rests only on play that was watched.
    value: ${{ steps.audit.outputs.evidence }}
  folder:
    description: The folder with report.html, result.json, junit.xml and summary.md.
    value: ${{ steps.audit.outputs.folder }}

runs:
  using: composite
  steps:
    # Into the job's own Python, where a Python adapter finds its engine's packages.
    - name: Install tcpverify
      shell: bash
      run: python3 -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Audit the engine
      id: audit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        AUDIT_ENGINE: ${{ inputs.engine }}
        AUDIT_SPEC: ${{ inputs.spec }}
        AUDIT_PROFILE: ${{ inputs.profile }}
        AUDIT_ONLY: ${{ inputs.only }}
      run: bash "$GITHUB_ACTION_PATH/ci/action.sh"

    - name: Keep the report
      if: ${{ always() && steps.audit.outputs.verdict != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.audit.outputs.folder }}
