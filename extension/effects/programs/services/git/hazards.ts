import type { Hazard } from '../../../core/hazard';

export const gitHazards = {
  discardChanges: {
    id: 'git-discard-changes',
    class: 'irreversible',
    summary: { en: 'Discards uncommitted changes', zh: '丢弃未提交的更改' },
    example: 'git reset --hard',
  },
  clean: {
    id: 'git-clean',
    class: 'irreversible',
    summary: { en: 'Deletes files that git does not track', zh: '删除 git 未跟踪的文件' },
    example: 'git clean -fd',
  },
  dropStash: {
    id: 'git-drop-stash',
    class: 'irreversible',
    summary: { en: 'Discards stashed changes', zh: '丢弃贮藏的更改' },
    example: 'git stash clear',
  },
  discardBranch: {
    id: 'git-discard-branch',
    class: 'irreversible',
    summary: { en: 'Deletes or replaces a branch, merged or not', zh: '删除或覆盖分支，无论是否已合并' },
    example: 'git branch -D topic',
  },
  forcePush: {
    id: 'git-force-push',
    class: 'irreversible',
    summary: { en: 'Overwrites history on a remote', zh: '覆盖远程仓库的历史' },
    example: 'git push --force',
  },
  deleteRemoteRef: {
    id: 'git-delete-remote-ref',
    class: 'irreversible',
    summary: { en: 'Deletes a branch or tag on a remote', zh: '删除远程仓库的分支或标签' },
    example: 'git push origin --delete topic',
  },
  expireHistory: {
    id: 'git-expire-history',
    class: 'irreversible',
    summary: { en: 'Removes the means to recover lost commits', zh: '清除用于恢复丢失提交的记录' },
    example: 'git reflog expire --expire=now --all',
  },
  rewriteHistory: {
    id: 'git-rewrite-history',
    class: 'irreversible',
    summary: { en: "Rewrites the repository's whole history", zh: '重写仓库的全部历史' },
    example: 'git filter-repo --path docs --invert-paths',
  },
} satisfies Record<string, Hazard>;
