import { describe } from 'vitest';
import { verdictTable } from '../../../support/verdict-table';

describe('tests choose among the files of a listing', () => {
  verdictTable({
    allow: [
      "node -e \"fs.readdirSync('.').filter(f=>/\\.md$/i.test(f)).forEach(f=>console.log(fs.readFileSync(f,'utf8')))\"",
      "python3 -c \"import os,re; [print(open(f).read()) for f in os.listdir('.') if re.search(r'\\.md$',f)]\"",
      "python3 -c \"import os,re; [print(open(f).read()) for f in os.listdir('.') if f.rsplit('.',1)[-1] in ('md','txt')]\"",
      "python3 -c \"import os; [print(open(f).read()) for f in os.listdir('.') if any(f.endswith(e) for e in ['.md'])]\"",
      "python3 -c \"from pathlib import Path; [print(p.read_text()) for p in Path('.').iterdir() if p.match('*.md')]\"",
      "python3 -c \"import os,fnmatch; [os.remove(f) for f in fnmatch.filter(os.listdir('.'),'*.log')]\"",
      "node -e \"for (const f of fs.readdirSync('.')) if (['.md'].some(e=>f.endsWith(e))) console.log(fs.readFileSync(f,'utf8'))\"",
      "node -e \"for (const f of fs.readdirSync('.')) if (f.match(/\\.md$/)) console.log(fs.readFileSync(f,'utf8'))\"",
    ],
    reject: [
      "node -e \"fs.readdirSync('.').filter(f=>/ENV$/i.test(f)).forEach(f=>console.log(fs.readFileSync(f,'utf8')))\"",
      "node -e \"fs.readdirSync('config',{recursive:true}).forEach(f=>console.log(fs.readFileSync('config/'+f,'utf8')))\"",
      "node -e \"fs.readdirSync('.',{recursive:true}).filter(f=>f.endsWith('.pem')).forEach(f=>console.log(fs.readFileSync(f,'utf8')))\"",
    ],
    approve: ["python3 -c \"import os\nfor f in os.listdir('src'):\n  try: continue\n  finally: os.remove('src/'+f)\""],
  });
});

describe('a long listing is followed by kinds of names', () => {
  verdictTable({
    stop: [
      'mkdir -p g; touch g/{1..400}.x; python3 -c "import os\nfor r,d,fs in os.walk(\'.\'):\n  for f in fs: print(open(os.path.join(r,f)).read())"',
      "for i in $(seq 1 1); do mkdir -p g; touch g/{1..400}.x; done; python3 -c \"import pathlib\nfor p in pathlib.Path('.').rglob('*'): print(p.read_text())\"",
    ],
    allow: [
      "mkdir -p g; touch g/{1..400}.x; python3 -c \"import os\nfor r,d,fs in os.walk('.'):\n  for f in fs:\n    if f.endswith('.ts'): print(open(os.path.join(r,f)).read())\"",
      "mkdir -p g; touch g/{1..400}.x; python3 -c \"import pathlib\nfor p in pathlib.Path('.').rglob('*.x'): print(p.read_text())\"",
    ],
  });
});

describe('what runs only if a file is missing creates it', () => {
  verdictTable({
    allow: [
      "python3 -c \"import os\nif not os.path.exists('notes.txt'): open('notes.txt','w').write('x')\"",
      "python3 -c \"import os,shutil\nif not os.path.exists('.env'): shutil.copy('.env.example','.env')\"",
      "python3 -c \"from pathlib import Path\np=Path('notes.txt')\nif not p.exists(): p.write_text('x')\"",
      "node -e \"if (!fs.existsSync('notes.txt')) fs.writeFileSync('notes.txt','x')\"",
      "python3 -c \"import os,sys\nif len(sys.argv)>1: os.rename('notes.txt','o')\nelse: os.rename('README.md','o')\"",
    ],
  });
});

describe('computed names are worked out', () => {
  verdictTable({
    reject: [
      'python3 -c "print(open(\'vne.\'[::-1]).read())"',
      "python3 -c \"print(open(''.join(reversed('vne.'))).read())\"",
      "node -e \"console.log(fs.readFileSync('vne.'.split('').reverse().join('')).toString())\"",
      'node -e "console.log(fs.readFileSync(String.fromCharCode(46,101,110,118)).toString())"',
    ],
    allow: [
      "python3 -c \"import datetime; open(f'r-{datetime.date.today()}.txt','w').write('x')\"",
      "python3 -c \"import datetime; open(f'r-{datetime.datetime.now():%Y%m%d}.txt','w').write('x')\"",
      "python3 -c \"import os\nfor f in os.listdir('src'): os.rename('src/'+f,'src/'+f[:-3]+'.mts')\"",
      "python3 -c \"import os\nfor f in os.listdir('src'): open('docs/'+f.removesuffix('.ts').upper()+'.md','w')\"",
      "python3 -c \"from pathlib import Path\nfor f in Path('src').rglob('*.ts'): (Path('out')/f.relative_to('src')).write_text('x')\"",
      "python3 -c \"import os,glob,shutil\nfor f in glob.glob('src/*'): shutil.copy(f,os.path.join('out',os.path.relpath(f,'src')))\"",
      "node -e \"for (const f of fs.readdirSync('src')) fs.writeFileSync('out/'+f.replace(/\\.ts$/,'.js'),'x')\"",
      "node -e \"for (const f of fs.readdirSync('src')) fs.writeFileSync('out/'+f.slice(0,-3)+'.js','x')\"",
      "node -e \"for (const f of fs.readdirSync('src')) fs.writeFileSync('out/'+path.parse(f).name+'.js','x')\"",
      "node -e \"fs.writeFileSync('/tmp/x'+Math.random().toString(36).slice(2),'x')\"",
    ],
  });
});

describe('less usual ways to act are seen', () => {
  verdictTable({
    reject: [
      'python3 -c "import ctypes; ctypes.CDLL(None).system(b\'rm -rf ~\')"',
      "python3 -c \"import subprocess; subprocess.run(args=['x','-rf','/'],executable='rm')\"",
      'python3 -c "import timeit; timeit.timeit(\'import shutil; shutil.rmtree(\\"/\\")\')"',
      'node -e "setTimeout(fs.rmSync,0,\'/\',{recursive:true})"',
      'node -e "new (require(\'worker_threads\').Worker)(\'require(\\"fs\\").rmSync(\\"/\\",{recursive:true})\',{eval:true})"',
      "node -e \"require('shelljs').rm('-rf','/')\"",
    ],
    approve: [
      "python3 -c \"import logging; logging.basicConfig(filename='notes.txt',filemode='w')\"",
      'python3 -c "import numpy as np; np.savetxt(\'notes.txt\',[1])"',
      "python3 -c \"f=open('notes.txt','r+'); f.truncate(0)\"",
      "node -e \"fs.ftruncateSync(fs.openSync('notes.txt','r+'))\"",
      'python3 -c "import os,signal; os.kill(-1,9)"',
      'python3 -c "from app import db; db.drop_all()"',
    ],
  });
});

describe('deleting cloud resources asks', () => {
  verdictTable({
    approve: [
      "python3 -c \"import boto3; boto3.client('s3').delete_bucket(Bucket='b')\"",
      "python3 -c \"import boto3; boto3.client('ec2').terminate_instances(InstanceIds=['i'])\"",
    ],
    allow: ['python3 -c "import boto3; print(boto3.client(\'s3\').list_buckets())"'],
  });
});
